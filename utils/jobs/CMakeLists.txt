fpmath_add_library(jobs
  checkpoint.cpp
  ranks.cpp
  scheduler.cpp
)
target_link_libraries(fpmath_jobs PUBLIC fpmath::subject PRIVATE fpmath::mpi)
