#include "fpmath/utils/report/schema/timing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>
#include <utility>

#include "fpmath/utils/support/turns.h"

namespace fpmath::report {
namespace {

/// A timing with its `name`, `path` and `library`. docs/internals/benchmarks.md lists the names.
BenchmarkRow timing_named(const std::string& title) {
  constexpr std::size_t parts_before_library = 5;
  BenchmarkRow timing;
  timing.name = title;
  std::string_view rest = title;
  if (rest.starts_with("function/") || rest.starts_with("audit/")) {
    for (const std::string_view suffix : {"/manual_time", "/iterations:1"}) {
      if (rest.ends_with(suffix)) rest.remove_suffix(suffix.size());
    }
    while (timing.path.size() < parts_before_library && rest.find('/') != std::string_view::npos) {
      timing.path.emplace_back(rest.substr(0, rest.find('/')));
      rest.remove_prefix(timing.path.back().size() + 1);
    }
  }
  if (timing.path.size() == parts_before_library) {
    timing.library = rest;
  } else {
    timing.path = {title};
  }
  return timing;
}

/// There is at least one value.
Measurement summarise_repetitions(std::vector<double> values) {
  const auto count = static_cast<double>(values.size());
  Measurement series{values.size(), median(values)};
  if (count >= 5) {
    // For a normal distribution, the standard deviation is 1.4826 median absolute deviations.
    for (double& value : values) value = std::abs(value - series.median);
    series.spread = 1.4826 * median(values);
    return series;
  }
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  series.spread = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
  return series;
}

/// Tells each timing that has a ratio which library that is to, and that library its rivals. It is
/// the first of its benchmark, or `first_library` if a filter left its own row out.
void link_rivals(std::vector<BenchmarkRow>& timings, const std::string& first_library) {
  std::map<std::vector<std::string>, BenchmarkRow*> firsts;
  for (BenchmarkRow& timing : timings) {
    if (timing.library.empty() || (timing.ratio && timing.ratio->median == 0)) timing.ratio.reset();
    BenchmarkRow& first = *firsts.try_emplace(timing.path, &timing).first->second;
    if (!timing.ratio) continue;
    const bool is_yardstick = !first.ratio || !first.rivals.empty();
    timing.yardstick = is_yardstick ? first.library : first_library;
    if (!is_yardstick) continue;
    first.ratio = {timing.ratio->repetitions, 1, 0};
    first.yardstick = first.library;
    first.rivals.add(timing.library) = timing.ratio->median;
  }
}

/// The word after the first `--lib` of a command.
std::string first_library(const std::string& command) {
  constexpr std::string_view option = " --lib ";
  std::string words = command;
  std::ranges::replace(words, '=', ' ');
  const std::size_t at = words.find(option);
  if (at == std::string::npos) return "the first library";
  const std::size_t start = at + option.size();
  return command.substr(start, command.find(' ', start) - start);
}

double read_nanoseconds(const Field& row) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const auto unit = units.find(row["time_unit"].text());
  row["time_unit"].require(unit != units.end(), "ns, us, ms or s");
  return row["real_time"].amount() * unit->second;
}

}  // namespace

std::vector<BenchmarkRow> read_timings(const Field& rows, const std::string& command) {
  std::vector<BenchmarkRow> timings;
  std::vector<std::vector<double>> repetitions;
  std::vector<std::vector<double>> ratios;
  std::map<std::string, std::size_t> places;
  for (const Field& row : rows.elements()) {
    const std::string title = row["run_name"].text_or(row["name"].text());
    const bool is_aggregate = row["run_type"].text_or("") == "aggregate";
    const std::string aggregate = is_aggregate ? row["aggregate_name"].text() : "";
    if (is_aggregate && aggregate != "median" && aggregate != "stddev") continue;
    const auto [place, is_new] = places.try_emplace(title, timings.size());
    if (is_new) {
      timings.push_back(timing_named(title));
      repetitions.emplace_back();
      ratios.emplace_back();
    }
    BenchmarkRow& timing = timings[place->second];
    const Field ratio = row["ratio"];
    if (row["error_occurred"].is_true() || row["skipped"].is_true()) {
      timing.error = row["error_message"].text_or(row["skip_message"].text_or(""));
      if (timing.error.empty()) timing.error = "skipped";
    } else if (!is_aggregate) {
      repetitions[place->second].push_back(read_nanoseconds(row));
      if (ratio) ratios[place->second].push_back(ratio.amount());
    } else {
      // All that --benchmark_report_aggregates_only leaves.
      (aggregate == "median" ? timing.median_ns : timing.spread_ns) = read_nanoseconds(row);
      timing.repetitions = row["repetitions"].count();
      if (!ratio) continue;
      Measurement& series =
          timing.ratio ? *timing.ratio : timing.ratio.emplace(Measurement{timing.repetitions});
      (aggregate == "median" ? series.median : series.spread) = ratio.amount();
    }
  }
  for (std::size_t i = 0; i < timings.size(); ++i) {
    if (repetitions[i].empty()) continue;
    BenchmarkRow& timing = timings[i];
    const Measurement times = summarise_repetitions(std::move(repetitions[i]));
    timing.repetitions = times.repetitions;
    timing.median_ns = times.median;
    timing.spread_ns = times.spread;
    timing.ratio.reset();
    if (!ratios[i].empty()) timing.ratio = summarise_repetitions(std::move(ratios[i]));
  }
  link_rivals(timings, first_library(command));
  return timings;
}

}  // namespace fpmath::report
