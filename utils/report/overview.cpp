#include "fpmath/utils/report/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/printable.h"

namespace fpmath::report {
namespace {

constexpr std::size_t max_cells = 1'000'000;

using LineKey = std::array<std::string, 5>;

LineKey line_key(const Conformity& row) { return {row.label(), row.format}; }
LineKey line_key(const Accuracy& row) {
  return {row.label(), row.format, row.rounding, row.denormals, row.range};
}

/// No result hides another: one whose cell is taken gets a column of its own.
template <typename Record>
ResultTable<Record> make_table(std::span<const Document> documents,
                               std::vector<Record> Document::* rows) {
  ResultTable<Record> table;
  std::map<LineKey, std::size_t> lines;
  std::map<std::pair<Column, std::size_t>, const Document*> owners;
  std::set<std::pair<Column, const Document*>> rivals;
  for (const Document& document : documents) {
    for (const Record& row : document.*rows) {
      const std::size_t line = lines.try_emplace(line_key(row), lines.size()).first->second;
      table.entries.push_back({&row, &document, assess(row), line});
      const Column column{row.library, row.version};
      const Document* owner = owners.try_emplace({column, line}, &document).first->second;
      if (owner != &document) rivals.insert({{column, owner}, {column, &document}});
    }
  }

  std::map<Column, std::size_t> columns;
  std::map<std::pair<Column, std::size_t>, int> repeats;
  for (Entry<Record>& entry : table.entries) {
    Column column{entry.row->library, entry.row->version};
    const auto qualify = [&](const std::string& word) {
      column.detail += (column.detail.empty() ? "" : ", ") + word;
    };
    if (rivals.contains({column, entry.document})) qualify(entry.document->file);
    if (const int repeat = ++repeats[{column, entry.line}]; repeat > 1)
      qualify(fmt::format("run {}", repeat));
    const auto [place, is_new] = columns.try_emplace(column, columns.size());
    if (is_new) table.columns.push_back(column);
    entry.column = place->second;
  }
  if (lines.size() * columns.size() > max_cells)
    throw Error("the tables are past the limit of {} cells", max_cells);
  return table;
}

/// An audit writes its named ranges after the row for all inputs, and without binades.
void link_named_ranges(std::vector<Entry<Accuracy>>& entries) {
  std::map<std::tuple<const Document*, std::size_t, LineKey>, std::size_t> wholes;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Accuracy& row = *entries[i].row;
    if (row.method != "sweep") continue;
    LineKey line = line_key(row);
    line.back().clear();
    const std::tuple key(entries[i].document, entries[i].column, line);
    if (row.range == "all") {
      wholes[key] = i;
    } else if (const auto whole = wholes.find(key); whole != wholes.end() && row.binades.empty()) {
      entries[i].within = whole->second;
    }
  }
}

SpeedPoint speed_point(const BenchmarkRow& timing, const std::vector<std::size_t>& audits,
                       const std::vector<Entry<Accuracy>>& entries) {
  if (audits.empty()) return {&timing, {}, "not audited in this mode"};
  // A benchmark does not name its build.
  const auto other_build = [&](std::size_t i) {
    return !entries[i].row->has_build_of(*entries[audits[0]].row);
  };
  if (std::ranges::any_of(audits, other_build)) return {&timing, {}, "audited in several builds"};
  // Of several outputs, the least accurate one stands for the function.
  const auto fitness = [&](std::size_t i) {
    const Accuracy& row = *entries[i].row;
    return std::tuple(!row.partial, row.range == timing.path[3],
                      row.output.empty() ? 0 : row.largest_ulp(), row.inputs);
  };
  return {&timing, *std::ranges::max_element(audits, {}, fitness), ""};
}

std::vector<SpeedPoint> speed_points(std::span<const Document> documents,
                                     const std::vector<Entry<Accuracy>>& entries) {
  std::map<std::array<std::string, 3>, std::vector<std::size_t>> audits;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Accuracy& row = *entries[i].row;
    const std::string mode = row.denormals + (row.rounding == "nearest" ? "" : ',' + row.rounding);
    if (row.inputs > 0) audits[{row.function, row.library, mode}].push_back(i);
  }
  std::vector<SpeedPoint> points;
  for (const Document& document : documents) {
    for (const BenchmarkRow& timing : document.timings) {
      // function/MEASURE/FUNC/RANGE/MODE
      const std::vector<std::string>& path = timing.path;
      if (timing.library.empty() || path[0] != "function" || !timing.error.empty()) continue;
      points.push_back(speed_point(timing, audits[{path[2], timing.library, path[4]}], entries));
    }
  }
  return points;
}

}  // namespace

Overview arrange(std::span<const Document> documents, const std::string& title) {
  ResultTable<Accuracy> accuracy = make_table(documents, &Document::audits);
  link_named_ranges(accuracy.entries);
  std::vector<SpeedPoint> speeds = speed_points(documents, accuracy.entries);
  Overview overview{printable(title), documents, std::move(accuracy),
                    make_table(documents, &Document::conformance), std::move(speeds)};
  find_problems(overview);
  return overview;
}

}  // namespace fpmath::report
