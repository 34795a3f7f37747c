fpmath_add_library(conform
  conform.cpp
  demands.cpp
  lanes.cpp
  observe.cpp
  on_paths.cpp
  policy.cpp
  result_oracle.cpp
)
fpmath_cold_except(fpmath_conform)
target_link_libraries(fpmath_conform PUBLIC fpmath::subject fpmath::inputs fpmath::verdict)
