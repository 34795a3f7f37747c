// The fast path, whole: the comparer for what is plain, the scalar verdict for what is not, and
// MPFR where a stand-in does not decide. Sweeps, grids and searches all judge through it.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/verdict/comparer.h"
#include "fpmath/utils/verdict/error_sink.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline verdict {

/// F is the format of the results, of at most 64 bits. A mode here is the effective one. C is
/// `Case`, or `NarrowCase` for a function of one argument.
template <Format F>
class StandInJudge {
 public:
  using Lane = LaneOf<F>;
  using Memory = typename ScalarJudge<F>::Memory;

  /// `operation` outlives this.
  StandInJudge(const Operation& operation, const Limit& limit, Memory memory = Memory::one_input)
      : operation_(operation),
        scalar_(operation, limit, memory),
        of_nans_(operation.function->nan_result ? judge_for(operation, limit) : nullptr) {
    set_limit(limit);
  }

  /// For the verdicts from now on.
  void set_limit(const Limit& limit) {
    scalar_.set_limit(limit);
    for (const Rounding rounding : all_roundings)
      rules_[static_cast<std::size_t>(rounding)] = ComparerRules::of<F>(rounding, limit, !of_nans_);
  }

  /// Fill these before `add`.
  [[nodiscard]] StandIns<Lane>& stand_ins() { return stand_ins_; }
  [[nodiscard]] ScalarJudge<F>& scalar() { return scalar_; }
  [[nodiscard]] std::uint64_t take_exact_calls() {
    return scalar_.take_exact_calls() + (of_nans_ ? of_nans_->take_exact_calls() : 0);
  }

  /// Tallies a result for each stand-in; their array has room for 7 more. `lowest` has the other
  /// arguments, and a first one that no input is below. `sink`, if set, gets their errors too.
  template <typename C>
  void add(const Input& lowest, const F* results, Mode mode, BasicTally<C>& tally,
           ErrorSink* sink = nullptr) {
    ComparerRules& rules = rules_[static_cast<std::size_t>(mode.rounding)];
    const Lane* const values = as_lanes(results);
    const std::array known{&tally.worst, &tally.measures.absolute, &tally.measures.relative};
    const auto compare = [&](bool takes_misrounded) {
      LaneSummary summary;
      for (std::size_t k = 0; k < known.size(); ++k) summary.peaks[k].size = known[k]->error;
      if (sink != nullptr) summary.signed_errors = signed_errors_.data();
      rules.takes_misrounded = takes_misrounded;
      compare_lanes(stand_ins_, values, rules, summary);
      return summary;
    };
    LaneSummary summary = compare(true);
    if (summary.inaccurate.count > 0 && may_excuse_some(lowest, mode)) summary = compare(false);

    const auto at = [&](std::size_t lane) { return case_at<C>(lowest, lane, results); };
    for (std::size_t k = 0; k < known.size(); ++k) {
      const auto [size, lane] = summary.peaks[k];
      if (size >= std::max(known[k]->error, 0.0)) known[k]->add(size, at(lane));
    }
    for (int bin = 0; bin <= edge_count; ++bin) tally.histogram[bin] += summary.histogram[bin];
    tally.measures.inputs += stand_ins_.count - summary.left_count;
    tally.measures.error_sum += summary.error_sum;
    tally.measures.signed_sum += summary.signed_sum;
    if (summary.inaccurate.count > 0) {
      const bool keeps_example = std::is_same_v<C, Case>;
      tally.of(Outcome::inaccurate)
          .add(summary.inaccurate.count, keeps_example ? at(summary.inaccurate.lane) : C{});
      for (std::size_t k = 0; k < 2; ++k) tally.fingerprint[k] += summary.fingerprint[k];
    }
    if (summary.breaches.count > 0)
      tally.add_breaches({summary.breaches.count, at(summary.breaches.lane)}, summary.last_breach);
    // The undecided lanes gather at the front of `left`.
    std::size_t undecided = 0;
    for (const std::uint16_t lane : std::span(summary.left).first(summary.left_count)) {
      const Verdict found = add_lane(lowest, lane, results, mode, tally);
      if (sink == nullptr) continue;
      signed_errors_[lane] = signed_error(found);
      if (found.undecided) summary.left[undecided++] = lane;
    }
    if (sink == nullptr) return;
    sink->add_lanes<typename StandIns<Lane>::Bits>(
        lowest, std::span(stand_ins_.inputs).first(stand_ins_.count), signed_errors_.data(),
        std::span(summary.left).first(undecided));
  }

  /// Tallies one of those results by the scalar verdict, which it returns.
  template <typename C>
  Verdict add_lane(Input input, std::size_t lane, const F* results, Mode mode,
                   BasicTally<C>& tally) {
    const C one = case_at<C>(input, lane, results);
    input[0] = stand_ins_.inputs[lane];
    const Verdict found = verdict(input, lane, one.result, mode);
    if constexpr (std::is_same_v<C, Case>) {
      tally.add_with_example(one, found);
    } else {
      tally.add(one, found);
    }
    return found;
  }

 private:
  template <typename C>
  [[nodiscard]] C case_at(const Input& others, std::size_t lane, const F* results) const {
    const auto result = FPBits<F>(results[lane]).bits();
    if constexpr (std::is_same_v<C, Case>) {
      return {{stand_ins_.inputs[lane], others[1], others[2], others[3]}, result};
    } else {
      return {stand_ins_.inputs[lane], result};
    }
  }

  [[nodiscard]] Verdict verdict(const Input& input, std::size_t lane, Encoding result, Mode mode) {
    const std::optional<Reference<F>> exact = stand_ins_.high[lane] != no_stand_in
                                                  ? stand_ins_.template reference<F>(lane)
                                                  : std::nullopt;
    const bool is_enough = exact && (!of_nans_ || exact->kind != Reference<F>::Kind::nan);
    if (is_enough) {
      const Verdict found = scalar_.verdict(input, result, mode, *exact, stand_in_tolerance);
      if (stand_ins_.tells_overflows || !exact->is_huge() || !found.is_misrounded()) return found;
    }
    return of_nans_ ? of_nans_->verdict(input, result, mode) : scalar_.verdict(input, result, mode);
  }

  /// A binade has at most three classes: that of its first number, that of the next, and, for NaNs,
  /// that of the last.
  [[nodiscard]] bool may_excuse_some(Input input, Mode mode) const {
    const bool has_rulings = !operation_.function->special_cases.empty();
    if (!has_rulings && !flushes_inputs(mode.denormals)) return false;
    const Encoding highest = stand_ins_.inputs[stand_ins_.count - 1];
    for (const Encoding x : {input[0], std::min(input[0] + 1, highest), highest}) {
      input[0] = x;
      if (may_be_excused(operation_, input, mode) ||
          (has_rulings && operation_.ruling(input).either_zero))
        return true;
    }
    return false;
  }

  [[nodiscard]] const Lane* as_lanes(const F* results) {
    if constexpr (std::is_same_v<F, Lane>) {
      return results;
    } else {
      static const std::vector<float> values = [] {
        std::vector<float> each(std::size_t{1} << 8 * sizeof(F));
        for (std::size_t i = 0; i < each.size(); ++i)
          each[i] = static_cast<float>(FPBits<F>::from_bits(i).to_double());
        return each;
      }();
      for (std::size_t i = 0; i < stand_ins_.count; ++i)
        widened_[i] = values[FPBits<F>(results[i]).bits()];
      return widened_.data();
    }
  }

  StandIns<Lane> stand_ins_;
  alignas(64) std::array<Lane, std::is_same_v<F, Lane> ? 0 : stand_ins_at_once> widened_{};
  alignas(64) std::array<double, stand_ins_at_once> signed_errors_;
  const Operation& operation_;
  ScalarJudge<F> scalar_;
  /// For a function that prescribes the bits of its NaNs.
  std::unique_ptr<Judge> of_nans_;
  /// By rounding mode.
  std::array<ComparerRules, all_roundings.size()> rules_{};
};

}  // namespace fpmath::inline verdict
