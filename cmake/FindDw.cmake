# Defines Dw::Dw: libdw of elfutils, with its libelf.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
fpmath_find(Dw HEADER elfutils/libdwfl.h LIBRARIES dw elf FROM libdw-dev)
