fpmath_add_library(hard
  curve.cpp
  estimate.cpp
  findings.cpp
  hard_list.cpp
  hard_search.cpp
  hardness.cpp
  residue_model.cpp
  scan.cpp
  scan_simd.cpp
  window.cpp
)
target_link_libraries(fpmath_hard PUBLIC fpmath::jobs PRIVATE Arb::Arb hwy::hwy OpenMP::OpenMP_CXX)
