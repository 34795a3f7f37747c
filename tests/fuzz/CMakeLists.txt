# Only the code that parses tells libFuzzer of its coverage, so the rest of the build stays fast.
foreach(library support inputs report report_core sums)
  target_compile_options(fpmath_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
foreach(source audit/exclusion audit/glibc_ulps audit/plot/position_formula audit/profile
               audit/profile_line hard/findings oracle/expression/parser
               subject/abi/fitting subject/cross/target subject/native/cpp_symbols
               subject/native/definitions subject/native/macros subject/native/toolchain
               subject/program/connection subject/program/program_files subject/program/protocol
               subject/symbol_choices trace/numbers)
  string(REGEX MATCH "[a-z]+" library ${source})
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/utils/${source}.cpp" TARGET_DIRECTORY fpmath_${library}
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endforeach()
set_property(SOURCE "${PROJECT_SOURCE_DIR}/gpu/subject/plain_c.cpp" TARGET_DIRECTORY fpmath_gpu_subject
             APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
# The scans of machine code are all in a header.
set_property(SOURCE output_parsers.cpp APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

add_executable(fuzz_parsers EXCLUDE_FROM_ALL
  argument_parsers.cpp file_parsers.cpp fuzz_parsers.cpp output_parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE
  fpmath::gpu_subject fpmath::report fpmath::subject fpmath::sums fpmath::trace)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# Runs each parser for 20 s from its seeds, and stops at the first fault.
add_custom_target(fuzz-fpmath
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh" $<TARGET_FILE:fuzz_parsers> 20
  DEPENDS fuzz_parsers USES_TERMINAL VERBATIM)
