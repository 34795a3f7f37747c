fpmath_add_library(subject
  arena.cpp
  array_call.cpp
  batch.cpp
  builds.cpp
  calling.cpp
  contained.cpp
  cpu_libraries.cpp
  cpu_subject.cpp
  culprit.cpp
  debug_info.cpp
  definitions.cpp
  environment_change.cpp
  file_libraries.cpp
  fitting.cpp
  host.cpp
  latency.cpp
  library.cpp
  load_failure.cpp
  observation.cpp
  own_library.cpp
  piece_caller.cpp
  pulse.cpp
  register_call.cpp
  reproducer.cpp
  selection.cpp
  server.cpp
  shared_object.cpp
  signal_column.cpp
  source_file.cpp
  subject.cpp
  survey.cpp
  symbol_choices.cpp
  symbol_forms.cpp
  symbol_library.cpp
  toolchain.cpp
  vector_abi_16.cpp
  vector_call.cpp
  vector_isa.cpp
  worker.cpp
)
# In a unity build, the definitions must stay away from the callers of the other widths.
set_source_files_properties(vector_abi_16.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(fpmath_subject PRIVATE vector_abi_32.cpp vector_abi_64.cpp)
  set_source_files_properties(vector_abi_32.cpp PROPERTIES COMPILE_OPTIONS -mavx)
  set_source_files_properties(vector_abi_64.cpp PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()
target_link_libraries(fpmath_subject PUBLIC fpmath::oracle PRIVATE Dw::Dw ${CMAKE_DL_LIBS})
target_compile_definitions(fpmath_subject PRIVATE
  FPMATH_VERSION="${PROJECT_VERSION}" FPMATH_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
# One prototype calls many types of function, by the ABI's rules.
target_compile_options(fpmath_subject PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
