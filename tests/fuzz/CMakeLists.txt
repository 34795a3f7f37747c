# Only the code that parses tells libFuzzer of its coverage, so the rest of the build stays fast.
foreach(library support inputs report report_core sums)
  target_compile_options(fpmath_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
foreach(source audit/exclusion audit/glibc_ulps audit/profile audit/profile_line
               hard/findings oracle/expression/parser
               subject/native/definitions subject/abi/fitting subject/symbol_choices
               subject/program/connection subject/program/protocol trace/numbers)
  string(REGEX MATCH "[a-z]+" library ${source})
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/utils/${source}.cpp" TARGET_DIRECTORY fpmath_${library}
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endforeach()

add_executable(fuzz_parsers EXCLUDE_FROM_ALL
  argument_parsers.cpp file_parsers.cpp fuzz_parsers.cpp output_parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE fpmath::report fpmath::subject fpmath::sums fpmath::trace)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# Runs each parser for 20 s from its seeds, and stops at the first fault.
add_custom_target(fuzz-fpmath
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh" $<TARGET_FILE:fuzz_parsers> 20
  DEPENDS fuzz_parsers USES_TERMINAL VERBATIM)
