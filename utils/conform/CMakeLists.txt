fpmath_add_library(conform
  conform.cpp
  demands.cpp
  lanes.cpp
  observe.cpp
  on_paths.cpp
  policy.cpp
  result_oracle.cpp
)
target_link_libraries(fpmath_conform PUBLIC fpmath::subject fpmath::inputs fpmath::verdict)
