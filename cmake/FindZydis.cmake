# Defines Zydis::Zydis, which decodes and encodes x86 instructions.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
fpmath_find(Zydis HEADER Zydis/Encoder.h LIBRARIES Zydis FROM libzydis-dev)
