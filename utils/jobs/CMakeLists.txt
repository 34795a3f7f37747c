fpmath_add_library(jobs
  checkpoint.cpp
  ranks.cpp
  scheduler.cpp
)
fpmath_cold_except(fpmath_jobs)
target_link_libraries(fpmath_jobs PUBLIC fpmath::subject PRIVATE fpmath::mpi)
