fpmath_add_library(check
  check.cpp
  check_text.cpp
  failures.cpp
  findings.cpp
  measure.cpp
  update.cpp
)
fpmath_cold_except(fpmath_check)
target_link_libraries(fpmath_check PUBLIC fpmath::report)
target_compile_options(fpmath_check PRIVATE -O1)
