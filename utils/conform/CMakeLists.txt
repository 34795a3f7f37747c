fpmath_add_library(conform
  conform.cpp
  demands.cpp
  function_check.cpp
  lanes.cpp
  observe.cpp
  policy.cpp
  result_oracle.cpp
)
fpmath_cold_except(fpmath_conform)
target_link_libraries(fpmath_conform PUBLIC fpmath::subject fpmath::inputs fpmath::verdict)
