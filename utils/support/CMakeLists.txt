fpmath_add_library(support
  array_file.cpp
  error.cpp
  file_claim.cpp
  input_file.cpp
  interrupt.cpp
  json_document.cpp
  machine.cpp
  memory_file.cpp
  output_file.cpp
  parallel.cpp
  printable.cpp
  process.cpp
  progress.cpp
  standard_streams.cpp
  table_file.cpp
  text.cpp
  text_table.cpp
  turns.cpp
  whole_file.cpp
)
fpmath_cold_except(fpmath_support)
target_link_libraries(fpmath_support
  PUBLIC fpmath::math fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  PRIVATE Csv::Csv hwy::hwy OpenMP::OpenMP_CXX)
target_compile_definitions(fpmath_support PRIVATE FPMATH_VERSION="${PROJECT_VERSION}")
