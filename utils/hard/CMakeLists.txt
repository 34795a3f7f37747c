fpmath_add_library(hard
  built_in_lists.cpp
  curve.cpp
  estimate.cpp
  findings.cpp
  hard_list.cpp
  hard_search.cpp
  hardness.cpp
  residue_model.cpp
  scan.cpp
  scan_simd.cpp
  window.cpp
)
fpmath_cold_except(fpmath_hard scan)
target_link_libraries(fpmath_hard PUBLIC fpmath::jobs PRIVATE Arb::Arb hwy::hwy OpenMP::OpenMP_CXX)
# Neither option changes a value. Without them GCC keeps square roots and choices out of vectors.
set_source_files_properties(scan_simd.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

# Each file in lists/ becomes a built-in list.
file(GLOB lists CONFIGURE_DEPENDS lists/*.wc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lists})
set(entries "")
foreach(list IN LISTS lists)
  cmake_path(GET list STEM name)
  file(READ "${list}" text)
  string(APPEND entries "{\"${name}\", R\"list(${text})list\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_lists.inc CONTENT "@entries@" @ONLY)
target_include_directories(fpmath_hard PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
