# Every library that --lib can name, with or without those of devices.
fpmath_add_library(libraries libraries.cpp device_libraries.cpp)
target_link_libraries(fpmath_libraries
  PUBLIC fpmath::gpu_subject PRIVATE $<TARGET_NAME_IF_EXISTS:fpmath_opencl>)
fpmath_cold_except(fpmath_libraries)

# main(), and the two commands that both programs have.
fpmath_add_library(command_line
  arguments.cpp
  audit.cpp
  explain.cpp
  main.cpp
  manual.cpp
  options.cpp
  plot_options.cpp
  reference_options.cpp
  subject_options.cpp
)
target_link_libraries(fpmath_command_line
  PUBLIC fpmath::report_core fpmath::watch CLI11::CLI11 OpenMP::OpenMP_CXX)
target_compile_definitions(fpmath_command_line PRIVATE FPMATH_VERSION="${PROJECT_VERSION}")

add_executable(fpmath
  all_commands.cpp
  atomics.cpp
  bench.cpp
  check.cpp
  compare.cpp
  conform.cpp
  diff.cpp
  hard.cpp
  list.cpp
  report.cpp
  server.cpp
  side_options.cpp
  sum.cpp
  stencil.cpp
  trace.cpp
)
target_link_libraries(fpmath PRIVATE fpmath::command_line fpmath::benchmarks fpmath::libraries)
target_link_libraries(fpmath PRIVATE fpmath::check fpmath::diff fpmath::gpu_hard fpmath::gpu_sums)
target_link_libraries(fpmath PRIVATE fpmath::stencil_harness fpmath::trace)

# Audits on a CPU alone, in a third of the build's time. ./run starts with it.
add_executable(fpmath-audit EXCLUDE_FROM_ALL audit_commands.cpp libraries.cpp no_device_libraries.cpp)
target_link_libraries(fpmath-audit PRIVATE fpmath::command_line)

# Nothing here is hot, and CLI11 is slow to parse and to optimise.
foreach(target fpmath_command_line fpmath fpmath-audit)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
foreach(target fpmath_command_line fpmath)
  target_precompile_headers(${target} PRIVATE <CLI/CLI.hpp> <fmt/format.h> <nlohmann/json.hpp>)
endforeach()

# Of the copies of an inline function, the linker keeps the first. So the optimised libraries go
# before these objects, or their hot loops would call the slow copies.
function(fpmath_link_first program)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_FILE:fpmath_\\1>")
  list(JOIN ARGN "," files)
  target_link_options(${program} PRIVATE "LINKER:--whole-archive,${files},--no-whole-archive")
endfunction()
set(hot_libraries verdict audit oracle inputs hard subject jobs conform support)
fpmath_link_first(fpmath ${hot_libraries} diff)
fpmath_link_first(fpmath-audit ${hot_libraries})

add_executable(fpmath::fpmath ALIAS fpmath)
# Names such as `kernel` and `run` belong to the top project.
if(PROJECT_IS_TOP_LEVEL)
  include(DeniseTargets.cmake)
endif()
