#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/plot/plot_files.h"
#include "fpmath/utils/report/plot/scales.h"

namespace fpmath::report {
namespace {

std::string_view coverage_of(const Accuracy& row) {
  if (row.is_unfinished()) return "unfinished";
  if (row.method != "sweep") return row.method == "search" ? "sampled" : "listed";
  return is_complete(row) && !plot_of(row).has_unranked ? "all" : "incomplete";
}

/// Empty for an axis that the column lacks.
std::string ends_on_axis(const StoredColumn& column, std::size_t axis) {
  if (axis >= column.from.size()) return ",";
  return fmt::format("{},{}", position_of(column.from[axis]), position_of(column.to[axis]));
}

}  // namespace

std::string plot_csv(std::span<const Accuracy> rows) {
  const bool has_map = std::ranges::any_of(
      rows, [](const Accuracy& row) { return row.plot && row.plot->axes.size() > 1; });
  std::string text = fmt::format(
      "from,to,{}min_ulp,max_ulp,inputs,coverage,function,library,rounding,denormals,range\n",
      has_map ? "y_from,y_to," : "");
  for (const Accuracy& row : rows) {
    if (!row.plot) continue;
    const std::string series = fmt::format(
        "{},{},{},{},{},{}", coverage_of(row), csv_text(row.label()), csv_text(row.library),
        csv_text(row.rounding), csv_text(row.denormals), csv_text(row.range));
    for (const StoredColumn& column : plot_of(row).columns) {
      text += fmt::format("{},{}{},{},{},{}\n", ends_on_axis(column, 0),
                          has_map ? ends_on_axis(column, 1) + ',' : "", column.min_ulp.value,
                          column.max_ulp.value, column.inputs, series);
    }
  }
  return text;
}

}  // namespace fpmath::report
