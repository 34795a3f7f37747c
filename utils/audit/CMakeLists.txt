fpmath_add_library(audit
  audit.cpp
  calls.cpp
  exclusion.cpp
  explanation.cpp
  glibc_ulps.cpp
  list_runner.cpp
  listed.cpp
  lone_call.cpp
  plan.cpp
  profile.cpp
  profile_line.cpp
  row.cpp
  shape.cpp
  stored.cpp
  value_runner.cpp
  wide_error.cpp
  flags/flag_judge.cpp
  flags/flag_tally.cpp
  flags/flag_watch.cpp
  plot/layout.cpp
  plot/plot.cpp
  plot/plot_watch.cpp
  plot/position_formula.cpp
  search/box.cpp
  search/cluster_runner.cpp
  search/cluster.cpp
  search/dense_sampler.cpp
  search/distance_runner.cpp
  search/edgy_numbers.cpp
  search/fixed_sample.cpp
  search/fused_ties.cpp
  search/hard_rounds.cpp
  search/path_rounds.cpp
  search/released_work.cpp
  search/search.cpp
  search/stages.cpp
  sweep/exhaustive.cpp
  sweep/far_overflow.cpp
  sweep/grid.cpp
  sweep/sweep.cpp
  sweep/tile.cpp
  sweep/tiling.cpp
  sweep/running_total.cpp
  sweep/run_judge.cpp
)
fpmath_cold_except(fpmath_audit calls value_runner flags/flag_judge search/dense_sampler
  sweep/sweep sweep/run_judge)
target_link_libraries(fpmath_audit PUBLIC fpmath::conform fpmath::hard PRIVATE hwy::hwy OpenMP::OpenMP_CXX)

# Each file in profiles/ becomes a built-in profile.
file(GLOB profiles CONFIGURE_DEPENDS profiles/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
set(entries "")
foreach(profile IN LISTS profiles)
  cmake_path(GET profile STEM name)
  file(READ "${profile}" text)
  string(APPEND entries "BuiltIn{\"${name}\", R\"profile(${text})profile\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_profiles.inc CONTENT "@entries@" @ONLY)
target_include_directories(fpmath_audit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
