if(NOT TARGET GTest::gtest)
  find_package(GTest QUIET)
endif()
if(TARGET GTest::gtest)
  set(have_gtest ON)
endif()
fpmath_optional_part(have_gtest "matchers" "libgtest-dev")
if(NOT have_gtest)
  return()
endif()

# The matchers' list of operations, and each src/math/NAME.h, follow from the function table.
add_executable(fpmath_write_headers write_headers.cpp)
target_link_libraries(fpmath_write_headers PRIVATE fpmath::oracle)
target_compile_options(fpmath_write_headers PRIVATE -O0)
set_target_properties(fpmath_write_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(OUTPUT headers.stamp BYPRODUCTS "${FPMATH_INCLUDE_DIR}/fpmath/testing_operations.h"
  COMMAND fpmath_write_headers "${FPMATH_INCLUDE_DIR}/fpmath"
  COMMAND "${CMAKE_COMMAND}" -E touch headers.stamp
  DEPENDS fpmath_write_headers VERBATIM)
add_custom_target(fpmath_testing_headers DEPENDS headers.stamp)

fpmath_add_library(testing call_judge.cpp checks.cpp file_match.cpp known_results.cpp mpfr_match.cpp)
target_link_libraries(fpmath_testing PUBLIC fpmath::math GTest::gtest
  PRIVATE fpmath::inputs fpmath::subject fpmath::verdict)
add_dependencies(fpmath_testing fpmath_testing_headers)
# A test's calls must happen at run time, in the mode that it sets.
target_compile_options(fpmath_testing PRIVATE -O2
  INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-frounding-math;-fno-builtin>")

# The compatibility folder: LLVM libc's header names, each of which includes llvm_libc.h.
set(folder "${FPMATH_INCLUDE_DIR}/fpmath/llvm-libc-compat")
set(preamble "#pragma once\n#include \"fpmath/utils/testing/llvm_libc.h\"\n")
set(support
  CPP/algorithm.h CPP/array.h CPP/bit.h CPP/limits.h CPP/type_traits.h
  FPUtil/BasicOperations.h FPUtil/FEnvImpl.h FPUtil/FPBits.h FPUtil/Hypot.h
  FPUtil/ManipulationFunctions.h FPUtil/NearestIntegerOperations.h FPUtil/NormalFloat.h
  FPUtil/bfloat16.h FPUtil/cast.h integer_literals.h libc_errno.h macros/config.h
  macros/optimization.h macros/properties/architectures.h macros/properties/os.h
  macros/properties/types.h sign.h uint128.h)
list(TRANSFORM support PREPEND src/__support/)
foreach(header ${support}
    hdr/errno_macros.h hdr/fenv_macros.h hdr/math_macros.h hdr/stdint_proxy.h
    src/errno/libc_errno.h src/stdlib/rand.h src/stdlib/srand.h test/UnitTest/FEnvSafeTest.h
    test/UnitTest/FPMatcher.h test/UnitTest/RoundingModeUtils.h test/UnitTest/Test.h
    utils/MPCWrapper/MPCUtils.h utils/MPFRWrapper/MPFRUtils.h)
  file(CONFIGURE OUTPUT "${folder}/${header}" CONTENT "@preamble@" @ONLY)
endforeach()

fpmath_add_library(llvm_libc_compat llvm_libc/main.cpp)
target_link_libraries(fpmath_llvm_libc_compat PUBLIC fpmath::testing PRIVATE fpmath::subject)
target_include_directories(fpmath_llvm_libc_compat INTERFACE "$<BUILD_INTERFACE:${folder}>")
target_compile_options(fpmath_llvm_libc_compat PRIVATE -O1
  # The tests write 1.0i and 1.0q.
  INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fext-numeric-literals>")
