#include "fpmath/utils/sums/atomic_report.h"

#include "fpmath/utils/sums/spread_report.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::inline sums {
namespace {

Json counting_json(const CountingTrial& trial) {
  return {{"items", trial.items},
          {"launches", trial.launches},
          {"wrong_launches", trial.wrong_launches},
          {"lost_updates", trial.lost_updates}};
}

Json report_json(const AtomicReport& report) {
  Json entry{{"verdict", name(report.verdict)},
             {"adds_per_second", json_figure(report.adds_per_second)}};
  entry.update(counting_json(report.counting));
  if (report.wrong_old_values) entry["wrong_old_values"] = *report.wrong_old_values;
  entry["subnormal_term"] = name(report.subnormal_term);
  entry["subnormal_sum"] = name(report.subnormal_sum);
  entry["nan"] = name(report.nan);
  entry["negative_zero"] = name(report.negative_zero);
  entry.update(spread_json(report.spread));
  return entry;
}

std::vector<std::string> report_cells(const std::string& route, const AtomicReport& report,
                                      bool check_old_values) {
  std::string old_values = check_old_values ? "refused" : "-";
  if (const auto wrong = report.wrong_old_values) {
    old_values = *wrong == 0 ? "right" : with_commas(*wrong) + " wrong";
  }
  return {
      route,
      std::string(name(report.verdict)),
      fmt::format("{:.2f}", report.adds_per_second / 1e6),
      with_commas(report.counting.lost_updates),
      old_values,
      report.subnormal_term == report.subnormal_sum
          ? std::string(name(report.subnormal_term))
          : fmt::format("term {}, sum {}", name(report.subnormal_term), name(report.subnormal_sum)),
      std::string(name(report.nan)),
      std::string(name(report.negative_zero)),
      error_text(report.spread.max_ulp),
      error_text(report.spread.spread_ulp),
      std::to_string(report.spread.distinct)};
}

std::string control_text(const CountingTrial& control) {
  return fmt::format("  The non-atomic control {} in {} of {} launches of {} additions{}.\n",
                     control.wrong_launches > 0 ? "was caught" : "lost updates",
                     control.wrong_launches, control.launches, with_commas(control.items),
                     control.wrong_launches > 0 ? "" : ", so nothing ran concurrently");
}

/// The route that an OpenCL program would take: the most preferred of those that ran.
const AtomicRouteReport* chosen_route(const AtomicDeviceReport& device) {
  for (const AtomicRouteReport& route : device.routes) {
    if (device.platform == "opencl" && std::holds_alternative<AtomicReport>(route.outcome))
      return &route;
  }
  return nullptr;
}

}  // namespace

std::string atomics_text(const AtomicDeviceReport& device, const AtomicOptions& options) {
  constexpr auto right = Table::Align::right;
  Table table({{"route"},
               {"verdict"},
               {"M adds/s", right},
               {"lost", right},
               {"old values"},
               {"subnormals"},
               {"NaN"},
               {"-0"},
               {"worst ULP", right},
               {"spread", right},
               {"results", right}});
  std::string notes;
  for (const AtomicRouteReport& route : device.routes) {
    if (const auto* report = std::get_if<AtomicReport>(&route.outcome)) {
      table.add(report_cells(route.name, *report, options.check_old_values));
    } else {
      notes += fmt::format("  {}: not run: {}\n", route.name, std::get<std::string>(route.outcome));
    }
    if (&route == chosen_route(device))
      notes += fmt::format("  {}: chosen for this device\n", route.name);
  }
  if (!device.control) return fmt::format("{}\n{}\n", device.platform, notes);
  return fmt::format("{}: {}\n{}{}{}\n", device.platform, device.name, table.text(), notes,
                     control_text(*device.control));
}

Json atomics_json(std::span<const AtomicDeviceReport> devices, const AtomicOptions& options) {
  Json document = json_document("atomics");
  document["iterations"] = options.iterations;
  document["gwx"] = options.items;
  for (const AtomicDeviceReport& device : devices) {
    for (const AtomicRouteReport& route : device.routes) {
      Json entry{{"route", route.name}, {"platform", device.platform}, {"device", device.name}};
      if (const auto* report = std::get_if<AtomicReport>(&route.outcome)) {
        if (const auto* chosen = chosen_route(device)) entry["chosen"] = &route == chosen;
        entry.update(report_json(*report));
        entry["control"] = counting_json(device.control.value_or(CountingTrial{}));
      } else {
        entry.update({{"verdict", "not-run"}, {"reason", std::get<std::string>(route.outcome)}});
      }
      document["routes"].push_back(entry);
    }
  }
  return document;
}

}  // namespace fpmath::inline sums
