#include "fpmath/utils/trace/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "fpmath/utils/support/measurement_json.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::trace {
namespace {

constexpr Table::Align right = Table::Align::right;

std::string event_name(Event event) {
  constexpr std::array names{"none", "makes subnormal", "consumes subnormal", "makes nan",
                             "makes inf"};
  return names.at(static_cast<std::size_t>(event));
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", with_commas(count), count == 1 ? one : several);
}

/// Relative, if it is in the working directory.
std::string short_path(const std::string& path) {
  std::error_code unknown;
  const std::string folder = std::filesystem::current_path(unknown).string() + '/';
  return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

std::string place_text(const Location& location) {
  if (!location.file.empty()) return fmt::format("{}:{}", short_path(location.file), location.line);
  const std::string module = location.module.empty()
                                 ? "generated code"
                                 : std::filesystem::path(location.module).filename().string();
  return location.function.empty() ? fmt::format("{}+{:#x}", module, location.address) : module;
}

std::string function_text(const SourceSite& site) {
  std::string text = site.location.function;
  if (site.caller) {
    text += fmt::format("{}first called from {} ({})", text.empty() ? "" : ", ",
                        site.caller->function, place_text(*site.caller));
  }
  return text;
}

std::string ending_text(Ending ending) {
  return ending.signal != 0 ? fmt::format("signal {} ({})", ending.signal, strsignal(ending.signal))
                            : fmt::format("exit status {}", ending.status);
}

std::string table_text(const std::vector<SourceSite>& sites, std::size_t top) {
  Table table({{"share", right}, {"events", right}, {"event"}, {"where"}, {"function"}});
  for (const SourceSite& site : std::span(sites).first(std::min(top, sites.size()))) {
    table.add({fmt::format("{:.1f}%", 100 * site.share),
               site.estimated ? fmt::format("~{:.1e}", site.events) : with_commas(site.seen),
               event_name(site.event), place_text(site.location), function_text(site)});
  }
  return table.text() + (sites.size() > top
                             ? fmt::format("  and {} more; --top shows them\n", sites.size() - top)
                             : "");
}

std::string sites_text(const Request& request, const TraceResult& findings, std::size_t top) {
  const Sites& found = findings.sites;
  std::vector<SourceSite> subnormal;
  std::vector<SourceSite> special;
  for (const SourceSite& site : found.sites) {
    (site.event >= Event::makes_nan ? special : subnormal).push_back(site);
  }
  std::ranges::sort(special, {}, &SourceSite::order);
  const auto section = [&](const std::vector<SourceSite>& sites, std::string_view title,
                           std::string_view none) {
    if (!sites.empty()) return fmt::format("{}:\n{}", title, table_text(sites, top));
    if (findings.has_gaps()) return fmt::format("{} was seen, but not all was traced.\n", none);
    return fmt::format("{} was {}.\n", none, found.counted ? "met" : "seen in the samples");
  };
  const Orders& orders = request.orders;
  std::string text;
  if (orders.subnormals) text += section(subnormal, "Subnormals", "No subnormal");
  if (orders.nans || orders.infinities) {
    text += section(special, "Where they arise, the earliest first",
                    !orders.infinities ? "No new NaN"
                    : !orders.nans     ? "No new infinity"
                                       : "No new NaN or infinity");
  }
  if (findings.has_gaps() && !found.sites.empty()) text += "Not all was traced.\n";
  if (found.counted)
    return text + (found.sites.empty() || findings.has_gaps() ? "" : "Every event was counted.\n");
  if (found.margin > 0.25) {
    return text + "Too few samples for these shares to hold: run for longer, or use --exact.\n";
  }
  return text + fmt::format("From {} samples; chance moves a share by up to {:.0f} points.\n",
                            with_commas(found.windows), std::ceil(100 * found.margin));
}

std::string output_name(const Request& request, std::size_t index) {
  return index == 0 ? "standard output" : request.files[index - 1].path;
}

std::string difference_text(const OutputDifference& output) {
  if (output.count_varies) return "the numbers vary in count from run to run and are not compared";
  if (output.count != output.reference_count) {
    return fmt::format("{} in place of {}, so they are not compared",
                       counted(output.count, "number", "numbers"), output.reference_count);
  }
  if (output.count == 0) return "no numbers";
  const Difference& difference = output.difference;
  std::string text = fmt::format("{} of {} changed", with_commas(difference.differing),
                                 counted(difference.values, "number", "numbers"));
  if (output.worst) {
    text += fmt::format(", by at most {:.2g}, or {:.2g} of the peak (number {}: {} to {})",
                        difference.largest, difference.relative(), with_commas(output.worst->place),
                        output.worst->reference, output.worst->value);
  }
  if (output.unsteady > 0) {
    text += fmt::format("; left out {} from run to run",
                        counted(output.unsteady, "that varies", "that vary"));
  }
  return text;
}

std::string_view words_text(const OutputDifference& output) {
  if (output.text_varies) return "; the words vary in count from run to run and are not compared";
  return output.text_differs ? "; other text differs" : "";
}

std::string modes_text(const Request& request, const TraceResult& findings) {
  std::string failure =
      findings.failure ? fmt::format("The modes were not compared: {}.\n", *findings.failure) : "";
  if (findings.runs.size() < 2) return failure;
  const ModeRuns& first = findings.runs.front();
  Table table({{"denormals"},
               {"seconds", right},
               {"spread", right},
               {fmt::format("slowdown of {}", name(first.mode))}});
  std::string differences;
  for (const ModeRuns& run : findings.runs) {
    const bool same_end = run.ending == findings.traced.ending;
    table.add({std::string(name(run.mode)), fmt::format("{:.4f}", median(run.seconds)),
               fmt::format("{:.0f}%", 100 * spread(run.seconds)),
               !same_end      ? "it ended with " + ending_text(run.ending)
               : run.slowdown ? ratio_text(*run.slowdown)
                              : ""});
    for (std::size_t i = 0; i < run.differences.size(); ++i) {
      const OutputDifference& output = run.differences[i];
      differences += fmt::format("  {}, {}: {}{}\n", name(run.mode), output_name(request, i),
                                 difference_text(output), words_text(output));
    }
  }
  return fmt::format(
      "\nUntraced, the median of {}:\n{}{}{}", counted(first.seconds.size(), "turn", "turns"),
      table.text(), findings.busy ? *findings.busy + '\n' : "",
      findings.failure ? failure : fmt::format("Against {}:\n{}", name(first.mode), differences));
}

Json location_json(const Location& location) {
  const auto known = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json{{"file", known(location.file)},
            {"line", location.file.empty() ? Json() : Json(location.line)},
            {"function", known(location.function)},
            {"module", known(location.module)}};
  if (location.address != 0) json["address"] = fmt::format("{:#x}", location.address);
  return json;
}

Json ending_json(Ending ending) {
  return ending.signal != 0 ? Json{{"exit_status", nullptr}, {"signal", ending.signal}}
                            : Json{{"exit_status", ending.status}};
}

Json run_json(const Request& request, const ModeRuns& run) {
  Json json{{"denormals", name(run.mode)},
            {"seconds", median(run.seconds)},
            {"times", run.seconds},
            {"spread", spread(run.seconds)}};
  json.update(ending_json(run.ending));
  if (!request.modes.empty() && run.mode != request.modes.front())
    json["baseline"] = name(request.modes.front());
  if (run.slowdown) json.update(slowdown_json(*run.slowdown));
  for (std::size_t i = 0; i < run.differences.size(); ++i) {
    const OutputDifference& output = run.differences[i];
    Json entry{{"file", i == 0 ? "-" : output_name(request, i)},
               {"numbers", output.count},
               {"baseline_numbers", output.reference_count},
               {"count_varies", output.count_varies},
               {"text_differs", output.text_differs},
               {"text_varies", output.text_varies}};
    if (output.count == output.reference_count) {
      entry["unsteady"] = output.unsteady;
      entry.update(difference_json(output.difference));
    }
    if (output.worst) {
      entry["worst"] = {{"place", output.worst->place},
                        {"value", hex(output.worst->value)},
                        {"baseline", hex(output.worst->reference)}};
    }
    json["outputs"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace

std::string findings_text(const Request& request, const TraceResult& findings, std::size_t top) {
  std::string text = fmt::format(
      "fpmath trace: {}, {}{} after {:.2f} s; {}, {}\n", shell_quoted(request.command.front()),
      request.modes.empty() ? "" : fmt::format("{}, ", name(request.modes.front())),
      ending_text(findings.traced.ending), findings.traced.seconds,
      counted(findings.sites.processes, "process", "processes"),
      counted(findings.sites.threads, "thread", "threads"));
  for (const Note& note : findings.notes) {
    text += fmt::format("{} {}.\n", short_path(note.program), note.text);
  }
  return text + sites_text(request, findings, top) +
         "Out of sight: long double, GPUs, and the rsqrt and rcp instructions of fast-math.\n" +
         modes_text(request, findings);
}

std::string findings_json(const Request& request, const TraceResult& findings) {
  const Sites& found = findings.sites;
  Json document = json_document("trace");
  document["program"] = request.command;
  document.update(ending_json(findings.traced.ending));
  document.update({{"seconds", findings.traced.seconds},
                   {"processes", found.processes},
                   {"threads", found.threads},
                   {"complete", !findings.has_gaps()},
                   {"exact", found.counted},
                   {"samples", found.windows},
                   {"margin", found.margin}});
  for (const char* list : {"notes", "sites", "runs"}) document[list] = Json::array();
  for (const Note& note : findings.notes) {
    document["notes"].push_back(
        {{"program", note.program}, {"kind", note.kind}, {"text", note.text}});
  }
  for (const SourceSite& site : found.sites) {
    Json json = location_json(site.location);
    json.update({{"event", event_name(site.event)},
                 {"share", site.share},
                 {"count", std::llround(site.events)},
                 {"seen", site.seen},
                 {"order", site.order}});
    if (site.caller) json["caller"] = location_json(*site.caller);
    document["sites"].push_back(std::move(json));
  }
  for (const ModeRuns& run : findings.runs) document["runs"].push_back(run_json(request, run));
  if (findings.runs.size() > 1) document["busy"] = findings.busy.has_value();
  if (findings.failure) document["not_compared"] = *findings.failure;
  return json_text(document);
}

}  // namespace fpmath::trace
