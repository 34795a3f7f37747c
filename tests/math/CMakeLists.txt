fpmath_add_tests(fp SOURCES fp/bits_test.cpp fp/environment_test.cpp LIBRARIES fpmath::math)

fpmath_add_tests(sum SOURCES sum_test.cpp LIBRARIES fpmath::oracle hwy::hwy)
if(MPI_CXX_FOUND AND MPIEXEC_EXECUTABLE)
  add_executable(sum_mpi_test EXCLUDE_FROM_ALL sum_mpi_test.cpp)
  target_link_libraries(sum_mpi_test PRIVATE fpmath::support fpmath::mpi)
  set_target_properties(sum_mpi_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_dependencies(check-fpmath sum_mpi_test)
  foreach(ranks 1 2 3 4)
    add_test(NAME Sums.OnRanks/${ranks}
      COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:sum_mpi_test>)
    set_tests_properties(Sums.OnRanks/${ranks} PROPERTIES
      ENVIRONMENT "${FPMATH_MPI_TEST_ENVIRONMENT}" TIMEOUT 120 RESOURCE_LOCK mpirun)
  endforeach()
endif()
fpmath_add_tests(waves SOURCES stencil/waves_test.cpp LIBRARIES fpmath::stencil)

fpmath_add_tests(expf SOURCES expf_test.cpp LIBRARIES fpmath::testing fpmath::inputs)
fpmath_add_tests(expf_array SOURCES expf_array_test.cpp LIBRARIES fpmath::support hwy::hwy)
fpmath_add_tests(expf_array_exhaustive EXHAUSTIVE SOURCES expf_array_exhaustive_test.cpp
  LIBRARIES fpmath::support hwy::hwy OpenMP::OpenMP_CXX)
if(Python3_FOUND)
  add_test(NAME ExpfConstants.AreWhatTheGeneratorPrints
    COMMAND "${Python3_EXECUTABLE}" expf_constants.py --check expf_constants.h
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/math")
endif()
