fpmath_add_library(sums
  atomic_check.cpp
  atomic_report.cpp
  comparison.cpp
  cpu_atomics.cpp
  methods.cpp
  number_file.cpp
  shared_input.cpp
)
target_link_libraries(fpmath_sums PUBLIC fpmath::jobs PRIVATE fpmath::mpi OpenMP::OpenMP_CXX)
