# Defines MPC::MPC.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
fpmath_find(MPC HEADER mpc.h LIBRARIES mpc LINKS MPFR::MPFR FROM libmpc-dev)
