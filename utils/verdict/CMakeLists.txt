fpmath_add_library(verdict
  binary32_comparer.cpp
  comparer.cpp
  distance_comparer.cpp
  distance_judge.cpp
  error_sink.cpp
  integer_match.cpp
  judge.cpp
  self_check.cpp
  stand_ins.cpp
  value_judge.cpp
)
target_link_libraries(fpmath_verdict PUBLIC fpmath::oracle PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
