fpmath_add_tests(matchers SOURCES file_match_test.cpp matchers_test.cpp
  LIBRARIES fpmath::testing fpmath::oracle)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_library(flushes_on_loading SHARED EXCLUDE_FROM_ALL flushes_on_loading.c)
  fpmath_add_tests(flushing SOURCES flushing_test.cpp LIBRARIES fpmath::testing flushes_on_loading)
endif()

add_executable(llvm_libc_style_test EXCLUDE_FROM_ALL llvm_libc_style_test.cpp)
target_link_libraries(llvm_libc_style_test PRIVATE fpmath::llvm_libc_compat)
set_target_properties(llvm_libc_style_test PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(check-fpmath llvm_libc_style_test)

# fpmath_add_compat_test(NAME "what it must print" argument...)
function(fpmath_add_compat_test name output)
  add_test(NAME LlvmLibcCompat.${name} COMMAND llvm_libc_style_test ${ARGN})
  set_tests_properties(LlvmLibcCompat.${name} PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER}"
    PASS_REGULAR_EXPRESSION "${output}" SKIP_REGULAR_EXPRESSION "is not installed|needs FMA")
endfunction()

set(passed "PASSED  \\] [1-9][0-9]* tests?\\.\n$")
fpmath_add_compat_test(PassesLlvmLibc "${passed}" --lib llvm-libc)
# The installed archive is for the build machine's processor.
set_tests_properties(LlvmLibcCompat.PassesLlvmLibc PROPERTIES DISABLED ${CMAKE_CROSSCOMPILING})
fpmath_add_compat_test(PassesOurArrayForm "${passed}" --lib=fpmath:simd --gtest_filter=*Expf*)
fpmath_add_compat_test(FailsAWrongExpf
  "expf\\(0x1.8p\\+1\\), .*wrong_expf.c, to nearest: [0-9.]+ ULP exceeds 0.5.* 1 FAILED TEST"
  --lib "${CMAKE_CURRENT_SOURCE_DIR}/wrong_expf.c" --gtest_filter=*Expf*)
fpmath_add_compat_test(FailsAMissingFunction "not hypot.* 1 FAILED TEST"
  --lib fpmath --gtest_filter=*Doubles)
fpmath_add_compat_test(RefusesAnUnknownLibrary "^fpmath: unknown library 'glibcc'" --lib glibcc)
fpmath_add_compat_test(PassesItsOwnHelpers "${passed}" --gtest_filter=LibcHelpers.*)
fpmath_add_compat_test(FailsAnotherPrototype "has long fromfp.* the test calls double fromfp.* 1 FAILED TEST"
  --lib "${CMAKE_CURRENT_SOURCE_DIR}/other_library.c" --gtest_filter=*Fromfp)
fpmath_add_compat_test(FailsAMissingErrno "errno is 0, expected ERANGE.* 1 FAILED TEST"
  --lib "${CMAKE_CURRENT_SOURCE_DIR}/other_library.c" --gtest_filter=*FlagsAndErrno)
fpmath_add_compat_test(ChecksOnlyWhatIsPromised "^errno is not checked.*${passed}"
  --lib "${CMAKE_CURRENT_SOURCE_DIR}/other_library.c" --math-errhandling 2 --gtest_filter=*FlagsAndErrno)
fpmath_add_compat_test(RefusesAnUnknownPromise "^fpmath: .* but got '4'" --math-errhandling 4)
