fpmath_add_library(diff
  change_tally.cpp
  diff.cpp
  pair_runner.cpp
  pairing.cpp
  search.cpp
  sweep.cpp
  weigher.cpp
  report/diff_json.cpp
  report/diff_markdown.cpp
  report/diff_report.cpp
  report/diff_text.cpp
)
fpmath_cold_except(fpmath_diff pair_runner weigher)
target_link_libraries(fpmath_diff PUBLIC fpmath::report)
