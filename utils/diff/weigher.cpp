#include "fpmath/utils/diff/weigher.h"

#include <algorithm>
#include <limits>

#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::diff {
namespace {

/// A result of a lower grade is better, whatever the errors. In a directed mode a misrounded result
/// can be nearer than the correct one, and an infinity can be just one ULP off.
int grade_of(const Verdict& verdict) {
  if (verdict.outcome == Outcome::spurious_nan || verdict.outcome == Outcome::missing_nan) return 3;
  if (verdict.outcome == Outcome::spurious_infinity) return 2;
  return verdict.is_misrounded() ? 1 : 0;
}

Effect worse_if(bool is_worse) { return is_worse ? Effect::worse : Effect::better; }

/// Nothing if the errors are too close for these verdicts to tell.
std::optional<Effect> effect_by(const Both<Verdict>& verdicts, bool rises) {
  const auto& [before, after] = verdicts;
  if (before.undecided || after.undecided) return Effect::undecided;
  if (grade_of(before) != grade_of(after)) return worse_if(grade_of(after) > grade_of(before));
  if (!before.is_misrounded()) return Effect::even;
  if (before.error == infinite_error && after.error == infinite_error) return Effect::undecided;
  const double slack = 4 * stand_in_tolerance * (1 + std::min(before.error, after.error));
  if (std::abs(after.error - before.error) > slack) return worse_if(after.error > before.error);
  // On one side of the exact value the order of the results decides, however far off they are.
  if (before.is_low == after.is_low) return worse_if(rises != before.is_low);
  return std::nullopt;
}

/// A function need not store a later result that C leaves open, and then its place holds whatever
/// was there before.
bool may_be_unwritten(const Pair& pair, const Input& input, Mode mode) {
  return pair.operation().result_index() > 0 && pair.operation().result_type().is_integer() &&
         (is_left_open(pair.operation(), input, pair.trials[0]->effective(mode)) ||
          is_left_open(pair.operation(), input, pair.trials[1]->effective(mode)));
}

}  // namespace

WeighingRules::WeighingRules(const Pair& pair)
    // A call that stops setting errno is a loss, whatever the rest of its library does.
    : flags{pair.operation().outputs(), pair.request.flags.strict,
            pair.request.flags.errno_policy == ErrnoPolicy::ignored ? ErrnoPolicy::ignored
                                                                    : ErrnoPolicy::required,
            pair.request.oracle == Oracle::mpfr} {
  flags.blocks.resize(flags.outputs.size());
  if (can_certify(pair.operation()) && pair.request.oracle == Oracle::certified)
    blocks = std::make_unique<LazyBlocks>(pair.operation(), pair.modes());
}

Weigher::Weigher(const Pair& pair, const WeighingRules& rules)
    : pair_(pair),
      rules_(rules),
      results_(pair.operation().result_type()),
      mpfr_(judge_for(pair.operation())),
      flag_judge_(pair.compares_flags() ? flag_judge(rules.flags) : nullptr) {
  if (!rules.blocks) return;
  visit_format_of_width<4, 32>(results_.type().format(), [&]<Format F>(F) {
    const auto judge = std::make_shared<ScalarJudge<F>>(pair.operation(), Limit{});
    by_stand_in_ = [judge](const Block& block, const Change& change,
                           Both<Mode> modes) -> std::optional<Verdicts> {
      if (block.kind == Block::Kind::mpfr || block.kind == Block::Kind::undecided) return {};
      const auto x = static_cast<std::uint32_t>(change.input[0]);
      const Reference<F> reference =
          reference_of<F>(block.is_constant() ? block.value.coefficients[0] : block.stand_in(x));
      if (!block.is_constant() && !block.decides(reference)) return {};
      const auto of = [&](std::size_t side) {
        return judge->verdict(change.input, change.results[side], modes[side], reference,
                              stand_in_tolerance);
      };
      return Verdicts{of(0), of(1)};
    };
  });
}

const Block* Weigher::block_at(const Input& input) {
  const auto x = static_cast<std::uint32_t>(input[0]);
  if (rules_.blocks && (block_ == nullptr || x - block_->first >= block_->count))
    block_ = &rules_.blocks->find(x);
  return block_;
}

Weigher::Weight Weigher::weigh(Change& change, Mode mode, const Both<Batch>& batches,
                               std::size_t place, bool in_run) {
  if (rules_.flags.errno_policy == ErrnoPolicy::ignored)
    change.raised[0].error_number = change.raised[1].error_number = 0;
  const auto is_nan = [&](Encoding x) { return pair_.operation().result_type().is_nan(x); };
  const bool are_nans = is_nan(change.results[0]) && is_nan(change.results[1]);
  const bool results_differ =
      change.results[0] != change.results[1] && !(are_nans && pair_.any_nan);
  const bool flags_differ = change.raised[0] != change.raised[1];
  const bool needs_value = results_differ && (!are_nans || pair_.operation().function->nan_result);
  change.effect = Effect::nan_bits;
  if (!needs_value && !flags_differ)
    return {results_differ, std::numeric_limits<std::uint64_t>::max()};

  const Block* block = in_run ? block_at(change.input) : nullptr;
  if (needs_value) change.effect = effect_of_results(change, mode, block);
  if (change.effect == Effect::even && !flags_differ && may_be_unwritten(pair_, change.input, mode))
    return {false, 1};
  if (flags_differ)
    change.effect = std::min(change.effect, effect_of_flags(change, mode.rounding, batches, place));

  // The flags of a call depend on all of its results.
  if (block == nullptr || !block->is_constant() ||
      (flags_differ && rules_.flags.outputs.size() > 1))
    return {true, 1};
  const auto x = static_cast<std::uint32_t>(change.input[0]);
  return {true, inputs_alike(*block, x, layout_of(pair_.operation().format))};
}

Effect Weigher::effect_of_results(Change& change, Mode mode, const Block* block) {
  const Both<Mode> modes{pair_.trials[0]->effective(mode), pair_.trials[1]->effective(mode)};
  const auto by_mpfr = [&](Verdict (Judge::*verdict)(const Input&, Encoding, Mode)) {
    return Verdicts{(*mpfr_.*verdict)(change.input, change.results[0], modes[0]),
                    (*mpfr_.*verdict)(change.input, change.results[1], modes[1])};
  };
  const auto cheap = block != nullptr ? by_stand_in_(*block, change, modes) : std::nullopt;
  const Verdicts verdicts = cheap ? *cheap : by_mpfr(&Judge::verdict);
  change.errors = {verdicts[0].error, verdicts[1].error};
  bool rises = results_.ordinal(change.results[1]) > results_.ordinal(change.results[0]);
  if (const Type type = pair_.operation().result_type(); type.is_pair()) {
    // A sum of two numbers has no ordinal, and many encodings.
    const Both<Real> sums{type.exact(change.results[0]), type.exact(change.results[1])};
    if (mpfr_equal_p(sums[0], sums[1]) != 0) return Effect::even;
    rises = mpfr_greater_p(sums[1], sums[0]) != 0;
  }
  if (const auto effect = effect_by(verdicts, rises)) return *effect;
  const auto [before, after] = by_mpfr(&Judge::precise_verdict);
  if (before.error != after.error) return worse_if(after.error > before.error);
  return after.error == error_beyond_double ? Effect::undecided : Effect::even;
}

Effect Weigher::effect_of_flags(const Change& change, Rounding rounding, const Both<Batch>& batches,
                                std::size_t place) {
  Both<FlagTally> tallies;
  for (std::size_t side = 0; side < 2; ++side) {
    flag_judge_->judge(part_of(pair_.operation().signature, batches[side], place, 1),
                       {&change.raised[side], 1}, rounding, tallies[side]);
    if (tallies[side].findings.contains(SignalRule::undecided())) return Effect::undecided;
  }
  const auto& [before, after] = tallies;
  for (const auto& [rule, finding] : after.findings) {
    if (!before.findings.contains(rule)) return Effect::worse;
  }
  return after.findings.size() < before.findings.size() ? Effect::better : Effect::even;
}

}  // namespace fpmath::diff
