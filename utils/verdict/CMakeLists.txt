fpmath_add_library(verdict
  judge.cpp
)
target_link_libraries(fpmath_verdict PUBLIC fpmath::oracle)
