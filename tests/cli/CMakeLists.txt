# One CTest test for each file; lit.cfg.py reads these parameters.
file(GLOB_RECURSE scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.test)
if(MPI_CXX_FOUND AND MPIEXEC_EXECUTABLE)
  list(JOIN FPMATH_MPI_TEST_ENVIRONMENT " " mpi_environment)
  set(mpirun "env ${mpi_environment} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
endif()
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "\\.test$" "" name "cli/${script}")
  add_test(NAME ${name}
    COMMAND Python3::Interpreter "${FPMATH_LIT}" --verbose
            "--param=fpmath=$<TARGET_FILE:fpmath>" "--param=filecheck=${FPMATH_FILECHECK}"
            "--param=cc=${CMAKE_C_COMPILER}" "--param=scratch=${CMAKE_CURRENT_BINARY_DIR}/${name}"
            "--param=mpirun=${mpirun}" "--param=opencl=${FPMATH_HAVE_OPENCL}"
            "--param=chart_js=${FPMATH_CHART_JS}"
            "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "UNSUPPORTED: " TIMEOUT 600)
  # Open MPI 4's launchers share a folder, which one that ends removes under one that starts.
  file(STRINGS "${script}" starts_ranks REGEX "^REQUIRES:.*mpi")
  if(starts_ranks)
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK mpirun)
  endif()
endforeach()
add_dependencies(check-fpmath fpmath)
