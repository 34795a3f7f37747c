#include "fpmath/utils/report/text/hard_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fpmath/utils/inputs/case_file.h"
#include "fpmath/utils/support/progress.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::report {
namespace {

/// Exact while it is short.
std::string input_count_text(UInt128 count) {
  return count < 1'000'000'000'000 ? with_commas(static_cast<std::uint64_t>(count))
                                   : fmt::format("2^{:.2f}", std::log2(static_cast<double>(count)));
}

std::string so_many(UInt128 count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", input_count_text(count), count == 1 ? one : several);
}

Json input_count_json(UInt128 count) {
  return count >> 64 == 0 ? Json(static_cast<std::uint64_t>(count))
                          : Json(static_cast<double>(count));
}

std::string hard_bits_text(int bits) {
  return fmt::format("{}{}", bits, bits == Hardness::most_bits ? "+" : "");
}

std::vector<std::string> arguments_at(const HardReport& report, Ordinal x) {
  return report.curve.operation().arguments(report.curve.input(x));
}

std::string hard_heading(const HardReport& report) {
  const auto arguments = arguments_at(report, 0);
  std::string text = fmt::format("{} on {}", report.curve.operation().name(), report.bounds);
  if (arguments.size() > 1)
    text += fmt::format(" by {}", fmt::join(std::span(arguments).subspan(1), " by "));
  const std::string cases = so_many(report.list.found.cases.size(), "case", "cases");
  return report.bits > 0 ? fmt::format("{}: {} of {} bits or more", text, cases, report.bits)
                         : fmt::format("{}: {}, the hardest met in each place", text, cases);
}

std::string completeness_text(const HardReport& report) {
  const UInt128 inputs = report.list.found.inputs();
  if (report.list.complete)
    return fmt::format("The list is complete: all {} were examined",
                       so_many(inputs, "input", "inputs"));
  const UInt128 undecided = report.list.found.undecided;
  return fmt::format(
      "The list is incomplete{}: {} of {} were examined{}",
      report.interrupted ? ", as the run was interrupted" : "", input_count_text(inputs),
      so_many(report.range_size, "input", "inputs"),
      undecided > 0 ? fmt::format(" and {} left undecided", input_count_text(undecided)) : "");
}

std::string family_text(const HardReport& report, const Family& family) {
  const Progression& members = family.members;
  std::string text =
      fmt::format("{} from {} to {}", so_many(members.count, "input", "inputs"),
                  arguments_at(report, members.first)[0], arguments_at(report, members.last())[0]);
  if (members.stride > 1) text += fmt::format(", {} steps apart", members.stride);
  text += fmt::format("; of {} samples", family.samples.size() + family.exact_samples);
  if (family.exact_samples > 0) text += fmt::format(" {} are exact", family.exact_samples);
  if (family.samples.empty()) return text;
  const auto [least, most] = std::ranges::minmax(family.samples, {}, &HardCase::bits);
  return fmt::format(
      "{}{} {} have {}{} bits", text, family.exact_samples > 0 ? " and" : "", family.samples.size(),
      least.bits < most.bits ? fmt::format("{} to ", least.bits) : "", hard_bits_text(most.bits));
}

Json cases_json(const HardReport& report, const std::vector<HardCase>& cases) {
  Json all = Json::array();
  for (const HardCase& one : cases) {
    all.push_back({{"input", arguments_at(report, one.x)},
                   {"bits", one.bits},
                   {"boundary", name(one.boundary)}});
  }
  return all;
}

}  // namespace

std::string hard_text(const HardReport& report, std::size_t most_shown) {
  const HardFindings& found = report.list.found;
  std::string text = hard_heading(report) + '\n';
  std::vector<HardCase> hardest = found.cases;
  std::ranges::stable_sort(hardest, std::greater(), &HardCase::bits);
  Table table({{"input"}, {"bits", Table::Align::right}, {"near a"}});
  for (const HardCase& one : std::span(hardest).first(std::min(most_shown, hardest.size())))
    table.add({arguments_at(report, one.x)[0], hard_bits_text(one.bits),
               std::string(name(one.boundary))});
  if (!hardest.empty()) text += table.text();
  if (hardest.size() > most_shown)
    text += fmt::format("  and {} more, which -o and --json write\n",
                        with_commas(hardest.size() - most_shown));

  std::vector<Family> families = report.list.families;
  std::ranges::stable_sort(families, std::greater(),
                           [](const Family& f) { return f.members.count; });
  if (!families.empty()) {
    text += fmt::format("Besides, {}, of which every member is hard or exact:\n",
                        so_many(families.size(), "dense family", "dense families"));
  }
  constexpr std::size_t most_families = 8;
  for (const Family& family : std::span(families).first(std::min(most_families, families.size())))
    text += fmt::format("  {}\n", family_text(report, family));
  if (families.size() > most_families)
    text += fmt::format("  and {} smaller\n", with_commas(families.size() - most_families));
  if (found.exact > 0) {
    text += fmt::format("{} on a boundary exactly, such as {}.\n",
                        so_many(found.exact, "input is", "inputs are"),
                        arguments_at(report, found.exact_examples.at(0))[0]);
  }
  if (found.not_finite > 0)
    text += fmt::format("{} no finite result.\n",
                        so_many(found.not_finite, "input has", "inputs have"));
  if (found.undecided > 0) {
    text += fmt::format("{} undecided, such as {}; write the expression another way.\n",
                        so_many(found.undecided, "input is", "inputs are"),
                        arguments_at(report, found.first_undecided)[0]);
  }
  return text + fmt::format("{}, in {} on {}.\n", completeness_text(report),
                            duration_text(report.seconds), report.machine);
}

std::string hard_wc(const HardReport& report) {
  std::string text = fmt::format("# {}, found by fpmath\n# {}.\n", hard_heading(report),
                                 completeness_text(report));
  const auto line = [&](Ordinal x) {
    return wc_line(report.curve.operation(), report.curve.input(x));
  };
  const auto add = [&](const std::vector<HardCase>& cases) {
    for (const HardCase& one : cases) {
      text += fmt::format("{} # {} bits, near a {}\n", line(one.x), hard_bits_text(one.bits),
                          name(one.boundary));
    }
  };
  add(report.list.found.cases);
  for (const Family& family : report.list.families) {
    text += fmt::format("# A dense family: {}\n", family_text(report, family));
    add(family.samples);
  }
  if (report.list.found.exact > 0)
    text +=
        fmt::format("# Of {}:\n", so_many(report.list.found.exact, "exact case", "exact cases"));
  for (const Ordinal x : report.list.found.exact_examples) text += line(x) + " # exact\n";
  return text;
}

Json hard_json(const HardReport& report) {
  const HardFindings& found = report.list.found;
  Json document = json_document("hard");
  document["function"] = report.curve.operation().name();
  document["bounds"] = report.bounds;
  document["bits"] = report.bits > 0 ? Json(report.bits) : Json();
  document["complete"] = report.list.complete;
  document["interrupted"] = report.interrupted;
  document["inputs"] = input_count_json(found.inputs());
  document["range_inputs"] = input_count_json(report.range_size);
  document["not_finite"] = input_count_json(found.not_finite);
  document["undecided"] = input_count_json(found.undecided);
  document["exact"] = input_count_json(found.exact);
  Json& examples = document["exact_examples"] = Json::array();
  for (const Ordinal x : found.exact_examples) examples.push_back(arguments_at(report, x));
  document["cases"] = cases_json(report, found.cases);
  Json& families = document["families"] = Json::array();
  for (const Family& family : report.list.families) {
    families.push_back({{"first", arguments_at(report, family.members.first)},
                        {"last", arguments_at(report, family.members.last())},
                        {"stride", input_count_json(family.members.stride)},
                        {"inputs", input_count_json(family.members.count)},
                        {"samples", cases_json(report, family.samples)},
                        {"exact_samples", family.exact_samples}});
  }
  document["machine"] = report.machine;
  document["seconds"] = report.seconds;
  return document;
}

}  // namespace fpmath::report
