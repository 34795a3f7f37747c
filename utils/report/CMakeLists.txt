# What an audit needs to print and to store its results.
fpmath_add_library(report_core
  assessment.cpp
  evidence.cpp
  markup.cpp
  phrases.cpp
  plot/captions.cpp
  plot/plot_csv.cpp
  plot/plot_svg.cpp
  plot/scales.cpp
  schema/audit_checkpoint.cpp
  schema/json_source.cpp
  schema/reader.cpp
  schema/results.cpp
  schema/timing.cpp
  schema/wide_figures.cpp
  schema/worst_cases.cpp
  schema/writer.cpp
  text/audit_text.cpp
  text/explanation_report.cpp
  text/row_text.cpp
)
target_link_libraries(fpmath_report_core PUBLIC fpmath::audit)
fpmath_cold_except(fpmath_report_core)

fpmath_add_library(report
  overview.cpp
  problems.cpp
  compare/audit_differences.cpp
  compare/comparison.cpp
  compare/comparison_report.cpp
  compare/conformance_differences.cpp
  compare/figure_differences.cpp
  compare/fingerprint.cpp
  compare/flag_differences.cpp
  compare/search_differences.cpp
  compare/timing_differences.cpp
  page/overview_html.cpp
  page/page_binades.cpp
  page/page_results.cpp
  text/conformance_report.cpp
  text/hard_report.cpp
  text/junit.cpp
  text/markdown_table.cpp
  text/overview_csv.cpp
  text/overview_markdown.cpp
)
target_link_libraries(fpmath_report PUBLIC fpmath::report_core)
fpmath_cold_except(fpmath_report)

# The page's files become strings in the program.
find_file(FPMATH_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js
          DOC "Chart.js 3, which `fpmath report` puts into its page")
fpmath_optional_part(FPMATH_CHART_JS "charts in HTML reports" "libjs-chart.js")
set(strings "")
function(fpmath_embed_page_part name)
  set(all "")
  foreach(source IN LISTS ARGN)
    if(source)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/page")
      file(READ "${source}" text)
      string(APPEND all "${text}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    endif()
  endforeach()
  set(strings "${strings}const char* const page_${name} = R\"page_file(${all})page_file\";\n" PARENT_SCOPE)
endfunction()
fpmath_embed_page_part(html report.html)
fpmath_embed_page_part(css report.css)
fpmath_embed_page_part(chart "${FPMATH_CHART_JS}")
# One script, in which a file uses those before it.
fpmath_embed_page_part(script elements.js state.js ranking.js charts.js binades.js histogram.js results.js
                       listing.js choice.js grid.js result_table.js accuracy.js timings.js main.js)
file(CONFIGURE OUTPUT page_files.inc CONTENT "@strings@" @ONLY)
target_include_directories(fpmath_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
