fpmath_add_library(inputs
  aimed.cpp
  by_result.cpp
  case_file.cpp
  case_line.cpp
  landmarks.cpp
  line.cpp
  named_constant.cpp
  notation.cpp
  number.cpp
  probes.cpp
  range.cpp
  recording.cpp
  traps.cpp
  unknown_form.cpp
  zones.cpp
)
target_link_libraries(fpmath_inputs PUBLIC fpmath::oracle)
