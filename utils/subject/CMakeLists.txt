fpmath_add_library(subject
  again.cpp
  array_lengths.cpp
  batch.cpp
  library.cpp
  observation.cpp
  path_inputs.cpp
  piece_caller.cpp
  recorded.cpp
  selection.cpp
  signal_column.cpp
  subject.cpp
  symbol_choices.cpp
  wording.cpp
  abi/array_call.cpp
  abi/calling.cpp
  abi/fenced_array.cpp
  abi/fitting.cpp
  abi/latency.cpp
  abi/register_call.cpp
  abi/symbol_forms.cpp
  abi/trials.cpp
  abi/vector_abi_16.cpp
  abi/vector_call.cpp
  abi/vector_isa.cpp
  cross/cross_file.cpp
  cross/cross_library.cpp
  cross/cross_reproducer.cpp
  cross/server_source.cpp
  cross/target.cpp
  native/archive.cpp
  native/builds.cpp
  native/cpp_symbols.cpp
  native/cpu_libraries.cpp
  native/cpu_subject.cpp
  native/debug_info.cpp
  native/definitions.cpp
  native/environment_change.cpp
  native/file_libraries.cpp
  native/macros.cpp
  native/own_library.cpp
  native/reproducer.cpp
  native/shared_object.cpp
  native/source_file.cpp
  native/source_library.cpp
  native/survey.cpp
  native/symbol_library.cpp
  native/toolchain.cpp
  native/watching.cpp
  paths/argument_moves.cpp
  paths/learner.cpp
  paths/path_map.cpp
  program/connection.cpp
  program/program_files.cpp
  program/program_library.cpp
  program/program_subject.cpp
  program/protocol.cpp
  program/python_launch.cpp
  worker/arena.cpp
  worker/contained.cpp
  worker/culprit.cpp
  worker/heartbeat.cpp
  worker/host.cpp
  worker/processor_use.cpp
  worker/server.cpp
  worker/worker.cpp
)
fpmath_cold_except(fpmath_subject abi/array_call abi/register_call abi/vector_ piece_caller
  signal_column native/cpu_subject native/own_library paths/path_map)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(fpmath_subject PRIVATE abi/vector_abi_32.cpp abi/vector_abi_64.cpp)
  set_source_files_properties(abi/vector_abi_32.cpp PROPERTIES COMPILE_OPTIONS -mavx)
  set_source_files_properties(abi/vector_abi_64.cpp PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()
target_link_libraries(fpmath_subject PUBLIC fpmath::inputs fpmath::verdict PRIVATE Dw::Dw ${CMAKE_DL_LIBS})
target_compile_definitions(fpmath_subject PRIVATE
  FPMATH_VERSION="${PROJECT_VERSION}" FPMATH_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
# One prototype calls many types of function, by the ABI's rules.
target_compile_options(fpmath_subject PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

# The Python worker's modules become strings in the program.
set(entries "")
foreach(name _protocol _cuda _environment _identity _arrays _kernel _fitting _functions _worker)
  set(source "${PROJECT_SOURCE_DIR}/python/fpmath/${name}.py")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" text)
  string(APPEND entries "PythonModule{\"${name}\", R\"module(${text})module\"},\n")
endforeach()
file(CONFIGURE OUTPUT python_modules.inc CONTENT "@entries@" @ONLY)
# So does the server for other processors.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cross/server.c)
file(READ cross/server.c text)
file(CONFIGURE OUTPUT server_text.inc CONTENT "R\"server(@text@)server\"" @ONLY)
target_include_directories(fpmath_subject PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
