// The page: the files of page/, Chart.js, and the results as JSON for page/main.js to show.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/overview.h"
#include "fpmath/utils/report/page/page_results.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

#include "page_files.inc"

/// JSON on one line and without a '<', so that no text can end its script element.
std::string inert(const Json& json) {
  std::string safe;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    safe += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return safe;
}

/// The details of all results, one to a line.
struct PageDetails {
  std::string text;
  std::size_t count = 0;
};

/// Binades are most of a page, so all charts together have a limit.
std::size_t bars_of_a_chart(const ResultTable<Accuracy>& table) {
  constexpr std::size_t all_bars = 250'000;
  constexpr std::size_t fewest = 32;
  const auto charts = std::ranges::count_if(
      table.entries, [](const auto& entry) { return !entry.row->binades.empty(); });
  return std::max(fewest, all_bars / std::max<std::size_t>(charts, 1));
}

template <typename Record>
Json page_table(const ResultTable<Record>& table, PageDetails& details, auto... options) {
  Json json;
  json["columns"] = Json::array();
  for (const Column& column : table.columns)
    json["columns"].push_back(Json::array({column.library, column.detail}));
  // The address finds a function by its name, so one name in two formats is told apart.
  std::map<std::string, std::set<std::string>> formats;
  for (const Entry<Record>& entry : table.entries)
    formats[entry.row->label()].insert(entry.row->format);
  Json& cells = json["entries"] = Json::array();
  for (const Entry<Record>& entry : table.entries) {
    const std::string label = entry.row->label();
    Json& cell = cells.emplace_back(page_cell(entry));
    cell["name"] = formats[label].size() > 1 ? label + ", " + entry.row->format : label;
    cell["detail"] = details.count++;
    details.text += inert(page_detail(entry, options...)) + '\n';
  }
  return json;
}

Json page_problems(const std::vector<Problem>& problems) {
  Json all = Json::array();
  for (const Problem& problem : problems) {
    all.push_back({{"subject", problem.subject},
                   {"scope", problem.scope},
                   {"remarks", page_remarks(problem.remarks)},
                   {"kind", name(problem.kind)},
                   {"entry", problem.entry ? Json(*problem.entry) : Json()}});
  }
  return all;
}

Json page_speed(const SpeedPoint& point) {
  const std::vector<std::string>& path = point.timing->path;
  return {{"measure", path[1]},
          {"function", path[2]},
          {"range", path[3]},
          {"mode", path[4]},
          {"library", point.timing->library},
          {"ns", point.timing->median_ns},
          {"entry", point.audit ? Json(*point.audit) : Json()},
          {"lack", point.lack}};
}

/// A long run is drawn as the means of neighbouring samples: [step, ms a step, subnormals].
Json page_samples(const std::vector<StencilSample>& samples) {
  constexpr std::size_t most_points = 2000;
  const std::size_t stride = (samples.size() + most_points - 1) / most_points;
  Json points = Json::array();
  for (std::size_t first = 0; first < samples.size(); first += stride) {
    const auto group = std::span(samples).subspan(first, std::min(stride, samples.size() - first));
    const auto count = static_cast<double>(group.size());
    double seconds = 0;
    double subnormals = 0;
    for (const StencilSample& sample : group) {
      seconds += sample.seconds_a_step;
      subnormals += static_cast<double>(sample.subnormals);
    }
    points.push_back(Json::array({group.back().step, 1e3 * seconds / count, subnormals / count}));
  }
  return points;
}

void add_page_document(const Document& document, Json& data) {
  data["sources"].push_back(Json::array({document.file + (document.partial ? " (partial)" : ""),
                                         document.cpu, document.compiler, document.command}));
  for (const BenchmarkRow& row : document.timings) {
    data["timings"].push_back(
        Json::array({row.name, row.error.empty() ? time_text(row.median_ns) : row.error,
                     row.repetitions > 1 ? "±" + time_text(row.spread_ns) : "",
                     with_commas(row.repetitions), document.file}));
  }
  if (document.kind != Kind::stencil) return;
  Json runs = Json::array();
  for (const StencilRun& run : document.stencil_runs) {
    runs.push_back({{"mode", run.denormals},
                    {"time", time_text(1e9 * run.seconds)},
                    {"share", fmt::format("{:.3g}%", 100 * run.subnormal_share)},
                    {"samples", page_samples(run.samples)}});
  }
  data["stencils"].push_back({{"problem", document.stencil_problem}, {"runs", runs}});
}

Json page_data(const Overview& overview, PageDetails& details) {
  Json data;
  data["headline"] = overview.headline;
  data["totals"] = overview.totals;
  data["notes"] = {
      {"speed", speed_note}, {"stencil", stencil_note}, {"benchmarks", benchmarks_note}};
  for (const char* list : {"speeds", "timings", "stencils", "sources"}) data[list] = Json::array();
  for (const SpeedPoint& point : overview.speeds) data["speeds"].push_back(page_speed(point));
  for (const Document& document : overview.documents) add_page_document(document, data);
  data["failures"] = page_problems(overview.failures);
  data["warnings"] = page_problems(overview.warnings);
  data["conformance"] = page_table(overview.conformance, details);
  data["accuracy"] = page_table(overview.accuracy, details, bars_of_a_chart(overview.accuracy));
  return data;
}

}  // namespace

std::string overview_html(const Overview& overview) {
  PageDetails details;
  const std::string data = inert(page_data(overview, details));
  return fmt::format(fmt::runtime(page_html), fmt::arg("title", xml_text(overview.title)),
                     fmt::arg("style", page_css), fmt::arg("data", data),
                     fmt::arg("details", details.text), fmt::arg("chart", page_chart),
                     fmt::arg("script", page_script));
}

}  // namespace fpmath::report
