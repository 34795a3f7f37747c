# Every library that --lib can name.
fpmath_add_library(libraries libraries.cpp)
target_link_libraries(fpmath_libraries
  PUBLIC fpmath::gpu_subject PRIVATE $<TARGET_NAME_IF_EXISTS:fpmath_opencl>)

add_executable(fpmath
  arguments.cpp
  atomics.cpp
  audit.cpp
  bench.cpp
  check.cpp
  compare.cpp
  conform.cpp
  diff.cpp
  explain.cpp
  hard.cpp
  list.cpp
  main.cpp
  manual.cpp
  options.cpp
  plot_options.cpp
  reference_options.cpp
  report.cpp
  server.cpp
  side_options.cpp
  sum.cpp
  stencil.cpp
  subject_options.cpp
  trace.cpp
)
target_link_libraries(fpmath PRIVATE fpmath::benchmarks CLI11::CLI11 OpenMP::OpenMP_CXX)
target_link_libraries(fpmath PRIVATE fpmath::diff fpmath::gpu_hard fpmath::gpu_sums)
target_link_libraries(fpmath PRIVATE fpmath::check fpmath::report fpmath::libraries)
target_compile_definitions(fpmath PRIVATE FPMATH_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 is slow to parse and to optimise.
target_compile_options(fpmath PRIVATE -O0)
# Of the copies of an inline function, the linker keeps the first. So the optimised libraries go
# before these objects, or their hot loops would call the slow copies.
set(hot_libraries "")
foreach(name audit verdict oracle inputs hard subject jobs conform diff support)
  string(APPEND hot_libraries "$<TARGET_FILE:fpmath_${name}>,")
endforeach()
target_link_options(fpmath PRIVATE "LINKER:--whole-archive,${hot_libraries}--no-whole-archive")
target_precompile_headers(fpmath PRIVATE <CLI/CLI.hpp> <fmt/format.h> <nlohmann/json.hpp>)

target_link_libraries(fpmath PRIVATE fpmath::stencil_harness fpmath::trace fpmath::watch)
add_executable(fpmath::fpmath ALIAS fpmath)
# Names such as `kernel` and `run` belong to the top project.
if(PROJECT_IS_TOP_LEVEL)
  include(DeniseTargets.cmake)
endif()
