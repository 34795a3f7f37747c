// Two searches try different inputs. Those that they share are compared as lists are. At the
// others, the new search must have found nothing that the old one did not.
#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// By these factors a figure may grow between two searches. A search climbs to the largest error,
/// but visits most binades seldom, and its share of faults depends on how long it climbs.
constexpr double maximum_factor = 1.01;
constexpr double binade_factor = 2;
constexpr double share_factor = 8;

/// The change where the files hold too little to compare faults. One build is no worse than itself.
Change if_not_comparable(const Accuracy& before, const Accuracy& after) {
  // The first release did not record dependencies.
  const bool is_one_build = !after.build_id.empty() && after.build_id == before.build_id &&
                            after.symbol == before.symbol &&
                            (before.dependencies.empty() || after.has_build_of(before));
  return is_one_build || is_flawless(after) ? Change::inconclusive : Change::suspect;
}

/// Whether the searches took the same way, until their results differed. A sample without inputs
/// has the hashes of a search's stages for its bounds, so the shorter must be a prefix of the
/// longer.
bool stages_differ(const Accuracy& before, const Accuracy& after) {
  return std::ranges::any_of(after.fixed_samples, [&](const FixedSample& now) {
    const auto then = std::ranges::find(before.fixed_samples, now.name, &FixedSample::name);
    return now.inputs == 0 && then != before.fixed_samples.end() &&
           !now.bounds.starts_with(then->bounds) && !then->bounds.starts_with(now.bounds);
  });
}

/// Returns the number of inputs in the samples that both have.
std::uint64_t add_fixed_samples(const Accuracy& before, const Accuracy& after, bool overall,
                                Differences& found) {
  std::uint64_t shared = 0;
  for (const FixedSample& now : after.fixed_samples) {
    const auto then = std::ranges::find(before.fixed_samples, now.bounds, &FixedSample::bounds);
    if (then == before.fixed_samples.end() || then->inputs != now.inputs || now.inputs == 0)
      continue;
    shared += now.inputs;
    Differences own = figure_differences(after, *then, now, overall);
    if (const auto& old_flags = then->flag_findings; old_flags && now.flag_findings) {
      std::ranges::move(flag_differences(*old_flags, *now.flag_findings, overall),
                        std::back_inserter(own));
    } else if (before.wrong_flags && !after.flag_findings.empty()) {
      own.push_back({if_not_comparable(before, after),
                     "the old file lacks its flags, so renew the baseline"});
    }
    for (Difference& one : own) {
      one.text = fmt::format("{} ({}): {}", now.name, with_commas(now.inputs), one.text);
      found.push_back(std::move(one));
    }
  }
  return shared;
}

/// The error at each input that the row names.
std::map<Arguments, double> recorded_errors(const Accuracy& row) {
  std::map<Arguments, double> errors{{row.worst_input, row.max_ulp}};
  for (const Binade& binade : row.binades) errors[binade.worst_input] = binade.max_ulp;
  for (const JudgedCase& one : row.rejudged) errors[one.input] = one.ulp;
  errors.erase(Arguments{});
  return errors;
}

void add_recorded_cases(const Accuracy& before, const Accuracy& after, Differences& found) {
  const std::map<Arguments, double> olds = recorded_errors(before);
  for (const auto& [input, now] : recorded_errors(after)) {
    const auto then = olds.find(input);
    if (then == olds.end() || !exceeds(now, std::max(then->second, largest_correct_error(after))))
      continue;
    found.push_back({Change::worse,
                     fmt::format("a recorded case got worse: {} -> {} ULP", ulp_text(then->second),
                                 ulp_text(now)),
                     input});
  }
}

/// An end that is a NaN bounds nothing.
bool overlap(const SignalInterval& a, const SignalInterval& b) {
  const auto is_below = [](const std::string& x, const std::string& y) {
    return std::strtold(x.c_str(), nullptr) < std::strtold(y.c_str(), nullptr);
  };
  return !is_below(a.to, b.from) && !is_below(b.to, a.from);
}

/// What only the new search found. The old one may have missed it.
Differences new_finds(const Accuracy& before, const Accuracy& after, bool overall) {
  Differences found;
  const auto add_if_larger = [&](const std::string& place, const auto& then, const auto& now,
                                 double factor) {
    if (now.max_ulp > factor * std::max(then.max_ulp, largest_correct_error(after)))
      found.push_back(
          {Change::suspect, place + errors_text(then.max_ulp, now.max_ulp), now.worst_input});
  };
  add_if_larger("", before, after, maximum_factor);
  for (const Binade& now : after.binades) {
    const auto then = std::ranges::find(before.binades, now.from, &Binade::from);
    if (!overall && then != before.binades.end())
      add_if_larger(fmt::format("in [{}, {}]: ", now.from, now.to), *then, now, binade_factor);
  }

  std::vector<FaultCount> counts = fault_counts(after, before, after);
  for (const auto& [kind, now] : after.shape.entries) {
    if (const ShapeCheck* then = before.shape.find(kind))
      counts.push_back({"breaks of " + kind, then->breaks, now.breaks, now.example});
  }
  for (const WrongSignals& now : after.flag_findings) {
    const auto then = std::ranges::find(before.flag_findings, now.rule, &WrongSignals::rule);
    const bool is_new = then == before.flag_findings.end();
    if (before.wrong_flags)
      counts.push_back({now.rule, is_new ? 0 : then->count, now.count, now.input});
    for (const SignalInterval& one : now.intervals) {
      if (is_new || overall || std::ranges::any_of(then->intervals, [&](const auto& old) {
            return overlap(old, one);
          })) {
        continue;
      }
      counts.push_back({fmt::format("in [{}, {}]: {}", one.from, one.to, now.rule), 0, one.count,
                        now.input.size() == 1 ? Arguments{one.from} : Arguments{}});
    }
  }
  const auto share = [](std::uint64_t count, const Accuracy& row) {
    return static_cast<double>(count) / static_cast<double>(row.inputs);
  };
  for (const auto& [what, then, now, example] : counts) {
    // Without the allowance, a few rare faults would make a large factor.
    constexpr std::uint64_t allowance = 100;
    if (then == 0 ? now > 0 : share(now, after) > share_factor * share(then + allowance, before))
      found.push_back({Change::suspect, counts_text(what, then, now), example, "",
                       then == 0 ? Link::recorded : Link::example});
  }
  return found;
}

std::string search_text(const Accuracy& row) {
  return fmt::format("{} inputs{}", with_commas(row.inputs),
                     row.seed ? fmt::format(" from seed {}", *row.seed) : "");
}

}  // namespace

Differences search_differences(const Accuracy& before, const Accuracy& after, bool overall) {
  Differences found;
  const std::uint64_t shared = add_fixed_samples(before, after, overall, found);
  if (!overall) add_recorded_cases(before, after, found);
  const bool same_code = found.empty() && after.has_code_of(before);
  if (!overall && after.misrounded > 0 && stages_differ(before, after)) {
    found.push_back({Change::suspect,
                     "results changed at inputs that both searches tried, so a fault may be new"});
  }
  // Unchanged results lead such a search to the same inputs.
  if (before.seed == after.seed && before.inputs == after.inputs &&
      before.rejudged.size() == after.rejudged.size() &&
      (shared > 0 || after.fixed_samples.empty())) {
    Differences all = row_differences(before, after, overall || same_code);
    std::ranges::move(found, std::back_inserter(all));
    return all;
  }
  for (Difference& one : new_finds(before, after, overall)) {
    if (same_code) one.change = Change::inconclusive;
    found.push_back(std::move(one));
  }
  found.push_back(
      {shared > 0 ? Change::same : if_not_comparable(before, after),
       fmt::format("different searches: {} -> {}; {}", search_text(before), search_text(after),
                   shared > 0 ? fmt::format("compared on {} fixed inputs", with_commas(shared))
                              : "they share no fixed sample, so audit the old library again")});
  return found;
}

}  // namespace fpmath::report
