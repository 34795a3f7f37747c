#include "fpmath/utils/audit/search/hard_rounds.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/audit/listed.h"
#include "fpmath/utils/hard/built_in_lists.h"
#include "fpmath/utils/hard/estimate.h"
#include "fpmath/utils/inputs/by_result.h"

namespace fpmath::inline audit {
namespace {

/// With further arguments, these get new values after so many rounds.
constexpr int rounds_for_each_curve = 2;

/// In a narrow range, a hardness at which all cases can be judged as fast as they are found, so
/// that a long search can end with all of them. Otherwise 0.
int bits_to_list(const Curve& curve, const std::vector<Stretch>& strata) {
  if (strata.size() > 64) return 0;
  double size = 1;
  for (const Stretch& stratum : strata) size += static_cast<double>(stratum.width()) + 1;
  const double seconds =
      estimate_hard_search({curve, curve.result_format().precision}, strata, 64).nominal_seconds;
  return std::clamp(std::ilogb(size / std::max(seconds, 4.0)) - 11, 2, HardGoal::most_bits);
}

}  // namespace

bool calls_for_hard_cases(const Tally& seen, Rounding rounding, const Limit& limit) {
  if (limit.correctly_rounded && seen.breaches.count == 0) return true;
  // A few faults at special values do not make a function less carefully rounded, and probes near
  // exact cases are often hard themselves.
  const bool barely_wrong = seen.worst.error < (rounding == Rounding::nearest ? 0.5 : 1) + 0x1p-20;
  return seen.of(Outcome::inaccurate).count <= seen.inputs() >> (barely_wrong ? 6 : 20);
}

HardRounds::HardRounds(const AuditContext& context, std::span<const Range> ranges)
    : context_(context),
      ranges_(ranges),
      random_(~context.request.search.seed),
      misrounds_from_(context.trial.modes.size()),
      built_in_(context.trial.modes.size()) {
  has_skipped_ =
      std::ranges::any_of(ranges.subspan(1), [](const Range& r) { return r.size() > 1; });
}

bool HardRounds::has_more() const {
  return Curve::is_smooth(context_.trial.operation()) &&
         (!search_ || !search_->is_done() || (has_skipped_ && ranges_.size() > 1));
}

void HardRounds::start_search() {
  const Operation& operation = context_.trial.operation();
  Input fixed{};
  for (std::size_t i = 1; i < ranges_.size(); ++i) {
    const NumberLine line(operation.argument_type(i));
    fixed[i] = line.encoding(at_any_scale(line, ranges_[i], 6, random_));
  }
  search_.reset();
  curve_ = std::make_unique<Curve>(operation, fixed);
  const std::vector<Stretch> strata = curve_->strata(ranges_[0].stretches);
  goal_ = std::make_unique<HardGoal>(
      HardGoal{.curve = *curve_, .bits = bits_to_list(*curve_, strata), .keeps_exact = true});
  search_ = std::make_unique<HardSearch>(
      *goal_, strata,
      HardSearchOptions{
          .sample = true, .seed = random_.next(), .longest_job = 0x1p-7, .batch = 0.5},
      context_.scheduler);
}

bool HardRounds::is_excluded(Ordinal x) const {
  const std::optional<Condition>& excluded = context_.trial.excluded;
  const Input input = curve_->input(x);
  return excluded && excluded->others({&input, 1}).empty();
}

std::vector<std::vector<Subtotal>> HardRounds::run_built_in() {
  const Operation& operation = context_.trial.operation();
  const std::optional<BuiltInList> list = built_in_list(operation);
  if (!list) return {};
  curve_ = std::make_unique<Curve>(operation);
  Range shared;
  for (const Stretch& stretch : ranges_[0].stretches) {
    if (const auto both = overlap(stretch, list->range)) shared.stretches.push_back(*both);
  }
  if (shared.stretches.empty()) return {};

  std::vector<HardCase> cases;
  std::vector<Input> inputs;
  const auto add = [&](Ordinal x) {
    if (!shared.contains(x) || is_excluded(x)) return;
    cases.push_back({x, 0, Boundary::number});
    inputs.push_back(curve_->input(x));
  };
  for (const Ordinal x : list->cases) add(x);
  ListEvidence tried{cases.size(), list->bits, describe(shared, operation.argument_type())};
  for (const Stretch& family : list->families) {
    add(family.first);
    add(family.last);
    for (const Stretch& stretch : shared.stretches)
      tried.has_families = tried.has_families || overlap(stretch, family).has_value();
  }

  auto parts = judge_list(context_, std::move(inputs), "fixed");
  bool any_wrong = false;
  for (std::size_t mode = 0; mode < parts.size(); ++mode) {
    Tally all;
    for (const Subtotal& part : parts[mode]) all.merge(part.tally);
    const bool is_right = all.misrounded() == 0 && all.breaches.count == 0;
    any_wrong = any_wrong || !is_right;
    if (is_right && tried.cases > 0 && all.inputs() == cases.size() && !context_.trial.excluded)
      built_in_[mode] = tried;
  }
  if (!any_wrong) return {};
  // Some of these will be found again, so no count of all the range's cases can be given.
  has_skipped_ = true;
  evidence_.cases += cases.size();
  note_breaks(std::move(cases), parts);
  return parts;
}

std::vector<std::vector<Subtotal>> HardRounds::run_round() {
  const bool varies = ranges_.size() > 1 && has_skipped_;
  if (!search_ || (varies && (rounds_ % rounds_for_each_curve == 0 || search_->is_done())))
    start_search();
  ++rounds_;
  // The search's first batches are short.
  HardFindings found;
  while (found.nominal_seconds < 0.25 && !search_->is_done() && !context_.scheduler.stopped())
    found.append(search_->advance());

  const int precision = curve_->result_format().precision;
  std::erase_if(found.cases, [&](const HardCase& one) { return is_excluded(one.x); });
  std::vector<Input> inputs;
  for (const HardCase& one : found.cases) {
    inputs.push_back(curve_->input(one.x));
    // Harder ones belong to tiny arguments, and say little of the others.
    if (one.bits < precision || goal_->bits > 0)
      evidence_.hardest = std::max(evidence_.hardest, one.bits);
  }
  const auto add = [&](const HardCase& one) {
    if (is_excluded(one.x)) return;
    inputs.push_back(curve_->input(one.x));
    found.cases.push_back(one);
  };
  if (found.exact > found.exact_examples.size()) has_skipped_ = true;
  for (const Ordinal x : found.exact_examples) add({x, Hardness::most_bits, Boundary::number});
  if (found.undecided > 0) {
    has_skipped_ = true;
    inputs.push_back(curve_->input(found.first_undecided));
  }
  for (const Progression& family : found.families) {
    has_skipped_ = true;
    add({family.at(random_.wide_up_to(family.count - 1)), 0, Boundary::number});
  }
  evidence_.cases += found.cases.size();
  auto parts = judge_list(context_, std::move(inputs));
  note_breaks(std::move(found.cases), parts);
  return parts;
}

/// Bisects for the fewest bits among the misrounded cases. An exact one has the most.
void HardRounds::note_breaks(std::vector<HardCase> cases,
                             const std::vector<std::vector<Subtotal>>& parts) {
  const auto misrounds = [](const std::vector<Subtotal>& some) {
    return std::ranges::any_of(some,
                               [](const Subtotal& part) { return part.tally.misrounded() > 0; });
  };
  for (std::size_t mode = 0; mode < parts.size(); ++mode) {
    if (!misrounds(parts[mode])) continue;
    for (HardCase& one : cases) {
      if (one.bits != 0) continue;
      const Hardness hardness = hardness_at(*curve_, one.x);
      one.bits = hardness.kind == Hardness::Kind::exact ? Hardness::most_bits : hardness.bits;
    }
    const auto misrounds_within = [&](int low, int high) {
      std::vector<Input> inputs;
      for (const HardCase& one : cases) {
        if (low <= one.bits && one.bits <= high) inputs.push_back(curve_->input(one.x));
      }
      return misrounds(judge_list(context_, std::move(inputs))[mode]);
    };
    int low = 1;
    int high = misrounds_from_[mode] > 0 ? misrounds_from_[mode] - 1 : Hardness::most_bits;
    if (!misrounds_within(low, high)) continue;
    while (low < high) {
      const int middle = std::min((low + high) / 2, low + 31);
      if (misrounds_within(low, middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    if (!context_.scheduler.stopped()) misrounds_from_[mode] = low;
  }
}

std::optional<HardEvidence> HardRounds::evidence(std::size_t mode) const {
  if (!search_) return std::nullopt;
  HardEvidence all = evidence_;
  if (search_->is_done() && !has_skipped_ && !context_.scheduler.stopped())
    all.complete_from = goal_->bits;
  all.misrounds_from = misrounds_from_[mode];
  all.built_in = built_in_[mode];
  return all;
}

}  // namespace fpmath::inline audit
