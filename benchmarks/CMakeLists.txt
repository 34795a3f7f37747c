fpmath_add_library(benchmarks
  arguments.cpp
  audit.cpp
  change_table.cpp
  function.cpp
  gpu/cycle_table.cpp
  gpu/distribution.cpp
  gpu/rows.cpp
  gpu/runtime_timer.cpp
  gpu/suites.cpp
  gpu/timer_check.cpp
  gpu/upstream.cpp
  memory.cpp
  run.cpp
  slowest_path.cpp
  sums.cpp
  stencil.cpp
)
target_link_libraries(fpmath_benchmarks
  PUBLIC fpmath::audit fpmath::gpu_subject
  PRIVATE fpmath::diff fpmath::stencil benchmark::benchmark OpenMP::OpenMP_CXX)
fpmath_add_kernels(fpmath_benchmarks gpu/sums.cu gpu/timer.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS gpu/timers.h)
file(READ gpu/timers.h source)
file(CONFIGURE OUTPUT timers_text.inc CONTENT "R\"cu(@source@)cu\"\n" @ONLY)
target_include_directories(fpmath_benchmarks PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(fpmath_benchmarks PRIVATE fpmath::gpu_sums $<TARGET_NAME_IF_EXISTS:fpmath_opencl>)

if(PROJECT_IS_TOP_LEVEL AND TARGET fpmath_testing)
  add_executable(match_expf EXCLUDE_FROM_ALL match_expf.cpp)
  target_link_libraries(match_expf PRIVATE fpmath::testing)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(gpu-benchmark
    COMMAND fpmath bench "--benchmark_filter=^gpu/"
            "--benchmark_out=${PROJECT_BINARY_DIR}/gpu-benchmarks.json"
    USES_TERMINAL VERBATIM)
endif()
add_custom_target(benchmark-fpmath
  COMMAND fpmath bench "--benchmark_out=${PROJECT_BINARY_DIR}/benchmarks.json"
  USES_TERMINAL VERBATIM)
