find_package(GTest)
find_package(Python3 COMPONENTS Interpreter)
file(GLOB llvm_prefixes /usr/lib/llvm-*)
find_program(FPMATH_LIT NAMES lit.py lit PATHS ${llvm_prefixes} PATH_SUFFIXES build/utils/lit)
find_program(FPMATH_FILECHECK FileCheck PATHS ${llvm_prefixes} PATH_SUFFIXES bin)
if(Python3_FOUND AND FPMATH_LIT AND FPMATH_FILECHECK AND NOT CMAKE_CROSSCOMPILING)
  set(have_lit ON)
endif()
fpmath_optional_part(GTest_FOUND "unit tests" "libgtest-dev")
fpmath_optional_part(have_lit "command-line tests"
                     "a native build, python3, and llvm-N-tools for lit and FileCheck")

include(ProcessorCount)
ProcessorCount(cores)
add_custom_target(check-fpmath
  COMMAND ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error --label-exclude exhaustive
          --parallel ${cores}
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" USES_TERMINAL)
add_custom_target(check-fpmath-exhaustive
  COMMAND ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error --label-regex exhaustive
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" USES_TERMINAL)

if(GTest_FOUND)
  include(GoogleTest)
  # Tests spend their time in the libraries, and GoogleTest's macros are slow to optimise.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O1>")

  # fpmath_add_tests(NAME [EXHAUSTIVE] SOURCES file... LIBRARIES target...) builds NAME_tests
  # for check-fpmath, or for check-fpmath-exhaustive.
  function(fpmath_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg EXHAUSTIVE "" "SOURCES;LIBRARIES")
    add_executable(${name}_tests EXCLUDE_FROM_ALL ${arg_SOURCES})
    target_link_libraries(${name}_tests PRIVATE GTest::gtest_main ${arg_LIBRARIES})
    set_target_properties(${name}_tests PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    if(arg_EXHAUSTIVE)
      gtest_discover_tests(${name}_tests NO_PRETTY_VALUES PROPERTIES LABELS exhaustive)
      add_dependencies(check-fpmath-exhaustive ${name}_tests)
      # Until the program is built, a failing test stands in for it, which check-fpmath must skip.
      set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}_label.cmake")
      file(CONFIGURE OUTPUT "${script}"
           CONTENT "set_tests_properties(${name}_tests_NOT_BUILT PROPERTIES LABELS exhaustive)\n")
      set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
    else()
      gtest_discover_tests(${name}_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
      add_dependencies(check-fpmath ${name}_tests)
    endif()
  endfunction()

  add_subdirectory(math)
  add_subdirectory(utils)
  add_subdirectory(utils/testing)
  add_subdirectory(gpu)
  if(FPMATH_INSTALL AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(install)
  endif()
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(extending)
  endif()
  add_subdirectory(benchmarks)
endif()

if(have_lit)
  add_subdirectory(cli)
  add_subdirectory(manual)
endif()

find_program(FPMATH_PYTEST NAMES pytest-3 pytest)
fpmath_optional_part(FPMATH_PYTEST "tests of JSON reports" "python3-pytest")
if(FPMATH_PYTEST AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(python)
endif()

option(FPMATH_FUZZ "Provide the fuzz_parsers target, which needs Clang and a sanitizer" OFF)
if(FPMATH_FUZZ)
  add_subdirectory(fuzz)
endif()
