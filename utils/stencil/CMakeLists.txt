fpmath_add_library(stencil_harness
  arithmetic.cpp
  assist_event.cpp
  counters.cpp
  experiment.cpp
  materials.cpp
  model.cpp
  outputs.cpp
  picture.cpp
  report.cpp
)
target_link_libraries(fpmath_stencil_harness
  PUBLIC fpmath::stencil fpmath::oracle
  PRIVATE fpmath::support OpenMP::OpenMP_CXX Pfm::Pfm Stb::Stb)
# The time goes to the kernels and to MPFR.
target_compile_options(fpmath_stencil_harness PRIVATE -O1)
