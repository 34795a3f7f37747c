# Defines Stb::Stb: stb as Debian builds it, a library.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
fpmath_find(Stb HEADER stb_image_write.h LIBRARIES stb FROM libstb-dev)
