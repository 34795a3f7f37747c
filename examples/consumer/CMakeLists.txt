# A math library that tests itself with fpmath. It uses an installed fpmath, or with
# -DFPMATH_GIT_URL=... fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(tiny LANGUAGES C CXX)

if(FPMATH_GIT_URL)
  set(FPMATH_GIT_TAG main CACHE STRING "The revision of fpmath to fetch")
  include(FetchContent)
  FetchContent_Declare(fpmath GIT_REPOSITORY "${FPMATH_GIT_URL}" GIT_TAG "${FPMATH_GIT_TAG}")
  FetchContent_MakeAvailable(fpmath)
else()
  find_package(fpmath REQUIRED COMPONENTS math testing)
endif()
find_package(GTest REQUIRED)
enable_testing()

add_library(tiny SHARED tiny_expf.c)

# `ninja check-fpmath` checks every function against accuracy.txt, and `ninja update-fpmath` writes it.
fpmath_add_check(tiny accuracy.txt SYMBOL "tiny_{}" QUICK)

fpmath_add_audit(tiny_expf_audit
  FUNCTIONS expf LIBRARY tiny SYMBOL tiny_expf RANGE 0.9:1 ROUNDING nearest up MAX_ULP 1.01)

add_executable(tiny_test tiny_test.cpp)
target_link_libraries(tiny_test PRIVATE tiny fpmath::math fpmath::testing GTest::gtest_main)
add_test(NAME tiny_test COMMAND tiny_test)
