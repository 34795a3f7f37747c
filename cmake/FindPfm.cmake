# Defines Pfm::Pfm: libpfm4, which knows the processors' events by name.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
fpmath_find(Pfm HEADER perfmon/pfmlib_perf_event.h LIBRARIES pfm FROM libpfm4-dev)
