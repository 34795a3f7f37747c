# Defines Arb::Arb. Arb is a library of its own beside FLINT 2, and part of FLINT from version 3.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
find_library(ARB_LIBRARY NAMES flint-arb arb flint)
fpmath_find(Arb HEADER arb_poly.h LIBRARIES arb flint LINKS MPFR::MPFR
            FROM "libflint-arb-dev, or libflint-dev from version 3")
