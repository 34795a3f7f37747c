// Two searches try different inputs, so they are compared on those that they share.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fpmath/utils/report/compare/audit_differences.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// Between searches of different inputs, a figure must grow this much to count. A long search of
/// one function often finds a maximum half as large again as a short one.
constexpr double clear_error_factor = 2;
constexpr double clear_error_factor_if_changed = 1.2;
constexpr double clear_share_factor = 8;

double share_of(std::uint64_t count, const Accuracy& row) {
  return static_cast<double>(count) / static_cast<double>(row.inputs);
}

/// `sample` as the list that it is. It stores no binade without a misrounded result, so those that
/// only `other` has are added.
Accuracy as_list(const Accuracy& search, const FixedSample& sample, const FixedSample& other) {
  Accuracy list;
  static_cast<Origin&>(list) = search;
  static_cast<Figures&>(list) = sample;
  list.rounding = search.rounding;
  list.method = "list";
  std::set<std::string_view> present;
  for (const Binade& binade : sample.binades) present.insert(binade.from);
  for (Binade binade : other.binades) {
    if (present.contains(binade.from)) continue;
    binade.misrounded = 0;
    binade.fingerprint.reset();
    list.binades.push_back(std::move(binade));
  }
  return list;
}

/// The error at each input that the row names.
std::map<Arguments, double> recorded_errors(const Accuracy& row) {
  std::map<Arguments, double> errors{{row.worst_input, row.max_ulp}};
  for (const Binade& binade : row.binades) errors[binade.worst_input] = binade.max_ulp;
  for (const JudgedCase& one : row.rejudged) errors[one.input] = one.ulp;
  errors.erase(Arguments{});
  return errors;
}

class SearchPair {
 public:
  SearchPair(const Accuracy& before, const Accuracy& after, const CompareOptions& options)
      : before_(before), after_(after), options_(options) {}

  Differences compare() && {
    compare_fixed_samples();
    const bool samples_agree = found_.empty();
    compare_recorded_cases();
    if (before_.seed == after_.seed && before_.inputs == after_.inputs &&
        before_.rejudged.size() == after_.rejudged.size()) {
      // A search follows the errors that it meets, so the parts of two are not the same inputs.
      return joined(figure_differences(before_, after_, false));
    }
    add(shared_ > 0 ? Change::same : Change::inconclusive,
        fmt::format("different searches: {} -> {}; {}", search_text(before_), search_text(after_),
                    shared_ > 0 ? fmt::format("compared on {} fixed inputs", with_commas(shared_))
                                : "they share no fixed sample, so renew the baseline"));
    const bool same_build = after_.has_code_of(before_);
    if (shared_ == 0 && !same_build) compare_shares();
    const Code code = !samples_agree              ? Code::changed
                      : shared_ > 0 && same_build ? Code::same
                                                  : Code::unknown;
    return joined(lower_bound_differences(before_, after_, code));
  }

 private:
  static std::string search_text(const Accuracy& row) {
    return fmt::format("{} inputs{}", with_commas(row.inputs),
                       row.seed ? fmt::format(" from seed {}", *row.seed) : "");
  }

  void add(Change change, std::string text, const Arguments& input = {}) {
    found_.push_back({change, std::move(text), input, with_input(after_.again, input)});
  }

  Differences joined(Differences first) {
    first.insert(first.end(), found_.begin(), found_.end());
    return first;
  }

  void compare_fixed_samples() {
    for (const FixedSample& now : after_.fixed_samples) {
      const FixedSample* then = same_sample_in(before_, now);
      if (then == nullptr) continue;
      shared_ += now.inputs;
      for (Difference one : figure_differences(as_list(before_, *then, now),
                                               as_list(after_, now, *then), !options_.overall)) {
        found_.push_back(within_sample(now, std::move(one)));
      }
    }
  }

  void compare_recorded_cases() {
    const std::map<Arguments, double> olds = recorded_errors(before_);
    std::size_t common = 0;
    std::size_t worse = 0;
    Arguments worst;
    double worst_error = 0;
    for (const auto& [input, now] : recorded_errors(after_)) {
      const auto then = olds.find(input);
      if (then == olds.end()) continue;
      ++common;
      if (!exceeds(now, std::max(then->second, largest_correct_error(after_)))) continue;
      ++worse;
      if (now > worst_error) std::tie(worst, worst_error) = std::tie(input, now);
    }
    if (worse == 0) return;
    add(options_.overall ? Change::same : Change::worse,
        fmt::format("{} of {} recorded cases got worse: {} -> {} ULP", worse, common,
                    ulp_text(olds.at(worst)), ulp_text(worst_error)),
        worst);
  }

  void compare_shares() {
    if (!share_grew_clearly(before_.misrounded, before_, after_.misrounded, after_)) return;
    add(Change::suspect,
        fmt::format("misrounded {:.3g}% -> {:.3g}%", 100 * share_of(before_.misrounded, before_),
                    100 * share_of(after_.misrounded, after_)));
  }

  const Accuracy& before_;
  const Accuracy& after_;
  const CompareOptions& options_;
  Differences found_;
  std::uint64_t shared_ = 0;
};

}  // namespace

const FixedSample* same_sample_in(const Accuracy& search, const FixedSample& wanted) {
  const auto found = std::ranges::find(search.fixed_samples, wanted.bounds, &FixedSample::bounds);
  return found != search.fixed_samples.end() && found->inputs == wanted.inputs ? &*found : nullptr;
}

Difference within_sample(const FixedSample& sample, Difference difference) {
  difference.text =
      fmt::format("{} ({}): {}", sample.name, with_commas(sample.inputs), difference.text);
  return difference;
}

bool share_grew_clearly(std::uint64_t then, const Accuracy& before, std::uint64_t now,
                        const Accuracy& after) {
  // Without the allowance, a few rare results would make a large factor.
  constexpr std::uint64_t allowance = 100;
  return share_of(now, after) > clear_share_factor * share_of(then + allowance, before);
}

Differences lower_bound_differences(const Accuracy& before, const Accuracy& after, Code code) {
  Differences found;
  const auto add = [&](bool clear, std::string text, const Arguments& input) {
    const Change doubt =
        code == Code::same || before.inputs == 0 ? Change::inconclusive : Change::suspect;
    found.push_back(
        {clear ? doubt : Change::same, std::move(text), input, with_input(after.again, input)});
  };
  if (exceeds(after.max_ulp, before.max_ulp) || exceeds(before.max_ulp, after.max_ulp)) {
    const double factor =
        code == Code::changed ? clear_error_factor_if_changed : clear_error_factor;
    add(after.max_ulp > factor * std::max(before.max_ulp, largest_correct_error(after)),
        errors_text(before.max_ulp, after.max_ulp),
        (after.max_ulp < before.max_ulp ? before : after).worst_input);
  }
  const auto add_if_new = [&](std::string_view what, std::uint64_t then, std::uint64_t now,
                              const Arguments& input) {
    if (then == 0 && now > 0) add(true, counts_text(what, then, now), input);
  };
  add_if_new("misrounded", before.misrounded, after.misrounded, misrounded_input(after));
  for (const auto& [kind, now] : after.kinds.entries) {
    const std::uint64_t* then = before.kinds.find(kind);
    if (then != nullptr && kind != "inaccurate")
      add_if_new(kind, *then, now, after.example_of(kind));
  }
  add_if_new("undecided", before.undecided, after.undecided, after.undecided_input);
  for (const auto& [kind, now] : after.shape.entries) {
    if (const ShapeCheck* then = before.shape.find(kind))
      add_if_new("breaks of " + kind, then->breaks, now.breaks, now.example);
  }
  if (before.limit == after.limit)
    add_if_new("over the limit", before.over_limit, after.over_limit, input_over_limit(after));
  return found;
}

Differences search_differences(const Accuracy& before, const Accuracy& after,
                               const CompareOptions& options) {
  return SearchPair(before, after, options).compare();
}

}  // namespace fpmath::report
