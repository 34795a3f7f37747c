# Defines Csv::Csv, which is libcsv.
include("${CMAKE_CURRENT_LIST_DIR}/FpmathFind.cmake")
fpmath_find(Csv HEADER csv.h LIBRARIES csv FROM libcsv-dev)
