# The library that is preloaded into the traced program. It needs only libc and libm, and has none of
# the sanitizers of this build.
add_library(fpmath_trace_agent MODULE
  agent/environment.cpp
  agent/launches.cpp
  agent/process.cpp
  agent/sites.cpp
  "${PROJECT_SOURCE_DIR}/math/fp/environment.cpp"
)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(fpmath_trace_agent PRIVATE
    agent/instruction.cpp agent/masks.cpp agent/own_executable.cpp agent/signal_stack.cpp
    agent/signals.cpp agent/system_calls.cpp agent/traps.cpp sampler.cpp)
else()
  target_sources(fpmath_trace_agent PRIVATE agent/no_traps.cpp)
endif()
target_include_directories(fpmath_trace_agent PRIVATE "${FPMATH_INCLUDE_DIR}")
target_compile_options(fpmath_trace_agent PRIVATE
  -O2 -fno-exceptions -fno-rtti -fno-sanitize=all -ftls-model=initial-exec -U_GLIBCXX_ASSERTIONS)
target_link_options(fpmath_trace_agent PRIVATE
  -fno-sanitize=all -static-libgcc -static-libstdc++ -s LINKER:-z,now,-z,defs,--exclude-libs,ALL
  LINKER:--push-state,--no-as-needed,-lm,--pop-state)
set_target_properties(fpmath_trace_agent PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  PREFIX "" OUTPUT_NAME agent LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")

fpmath_add_library(trace
  agent_image.cpp
  executable.cpp
  launch.cpp
  numbers.cpp
  replayed_input.cpp
  report.cpp
  sites.cpp
  symbols.cpp
  trace.cpp
)
fpmath_cold_except(fpmath_trace)
target_link_libraries(fpmath_trace
  PUBLIC fpmath::support PRIVATE fpmath::sums Dw::Dw)
add_dependencies(fpmath_trace fpmath_trace_agent)
set(agent "${CMAKE_CURRENT_BINARY_DIR}/agent.so")
set_source_files_properties(agent_image.cpp PROPERTIES
  COMPILE_DEFINITIONS FPMATH_AGENT_FILE="${agent}" COMPILE_OPTIONS -fno-lto OBJECT_DEPENDS "${agent}")
