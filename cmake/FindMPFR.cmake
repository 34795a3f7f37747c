# Defines MPFR::MPFR, which also links GMP.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
find_path(MPFR_INCLUDE_DIR mpfr.h)
if(MPFR_INCLUDE_DIR)
  file(STRINGS "${MPFR_INCLUDE_DIR}/mpfr.h" MPFR_VERSION REGEX "define MPFR_VERSION_STRING")
  string(REGEX MATCH "[0-9.]+" MPFR_VERSION "${MPFR_VERSION}")
endif()
fpmath_find(MPFR HEADER mpfr.h LIBRARIES mpfr gmp FROM libmpfr-dev)
