#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/types/undecidable.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline verdict {

/// Whether `holds` for `input` with some of its subnormal arguments, at least one, read as zero.
/// That zero has the argument's sign, or `either_sign`.
template <typename Predicate>
[[nodiscard]] bool any_flushed_input(const Operation& operation, const Input& input,
                                     const Predicate& holds, bool either_sign = false) {
  Input flushed{};
  unsigned subnormal = 0;
  for (int i = 0; i < operation.arity(); ++i) {
    flushed[i] = operation.argument_type(i).flushed(input[i]);
    if (flushed[i] != input[i]) subnormal |= 1U << i;
  }
  for (unsigned chosen = subnormal; chosen != 0; chosen = (chosen - 1) & subnormal) {
    for (unsigned turned = either_sign ? chosen : 0;; turned = (turned - 1) & chosen) {
      Input read = input;
      for (int i = 0; i < operation.arity(); ++i) {
        const Encoding sign = Encoding{turned >> i & 1} << (operation.argument_type(i).width() - 1);
        if ((chosen >> i & 1) != 0) read[i] = flushed[i] ^ sign;
      }
      if (holds(read)) return true;
      if (turned == 0) break;
    }
  }
  return false;
}

/// The judge of results in the format F. It also takes a reference that came from elsewhere, and
/// turns to MPFR for whatever that leaves open.
template <Format F>
class ScalarJudge final : public Judge {
 public:
  /// How many exact values it keeps.
  enum class Memory {
    /// Enough for the modes of one input to share a value.
    one_input,
    /// Enough for those of a batch.
    batch,
    /// The same, and inputs that are whole periods apart share a value too.
    periods,
  };

  /// `operation` outlives this.
  ScalarJudge(const Operation& operation, const Limit& limit, Memory memory = Memory::one_input)
      : operation_(operation),
        limit_(limit),
        period_(memory == Memory::periods ? operation.function->period : 0),
        cache_(memory == Memory::one_input ? 8 : 4096) {}

  Verdict verdict(const Input& input, Encoding result, Mode mode) override {
    try {
      return verdict(input, result, mode, exact(input, mode.rounding), exact_tolerance);
    } catch (const Undecidable& undecidable) {
      if (!undecidable.near) return {.undecided = true};
      return on_every_side(*undecidable.near, input, result, mode);
    }
  }

  Verdict precise_verdict(const Input& input, Encoding result, Mode mode) override {
    const auto with = [&](mpfr_prec_t precision) {
      return verdict(input, result, mode,
                     exact_reference<F>(operation_, input, precision, mode.rounding),
                     exact_tolerance);
    };
    try {
      const Verdict found = with(working_precision<F> + 129);
      return found.error == 0 || found.error > 0x1p-80 ? found : with(1280);
    } catch (const Undecidable&) {
      return verdict(input, result, mode);
    }
  }

  Encoding correct(const Input& input, Rounding rounding) override {
    try {
      return correct_result(exact(input, rounding), rounding).bits();
    } catch (const Undecidable& undecidable) {
      const Real near = undecidable.near.value_or(Real(MPFR_PREC_MIN));
      return correct_result(reference_of<F>(near), rounding).bits();
    }
  }

  /// The verdict from a reference that rounds as the exact value does, and is within `tolerance`.
  [[nodiscard]] Verdict verdict(const Input& input, Encoding result, Mode mode,
                                const Reference<F>& reference, double tolerance) {
    try {
      Verdict found = verdict_of(FPBits<F>::from_bits(result), reference, tolerance, mode, limit_,
                                 Arguments{*this, input, mode.rounding});
      if (found.breach == Breach::unsure) {
        const bool exceeds = exceeds_limit(found, input, result, mode.rounding, reference);
        found.breach = exceeds ? Breach::yes : Breach::no;
      }
      return found;
    } catch (const Undecidable&) {
      return {.undecided = true};
    }
  }

  /// For the verdicts from now on.
  void set_limit(const Limit& limit) { limit_ = limit; }

  [[nodiscard]] Reference<F> exact(const Input& input, Rounding rounding = Rounding::nearest) {
    if (!operation_.function->reads_rounding) rounding = Rounding::nearest;
    Input key = input;
    if (period_ != 0) {
      const double x = operation_.argument_type().approximate(input[0]);
      const double reduced = std::copysign(x - period_ * std::trunc(x / period_), x);
      key[0] = FPBits(std::isfinite(x) ? reduced : x).bits();
    }
    const auto mixed = static_cast<std::uint64_t>(key[0] ^ key[1] >> 1) * 0x9e37'79b9'7f4a'7c15;
    std::optional<Entry>& entry = cache_[(mixed >> 52) & (cache_.size() - 1)];
    if (!entry || entry->key != key || entry->rounding != rounding) {
      ++exact_calls_;
      entry = {key, rounding,
               exact_reference<F>(operation_, input, working_precision<F>, rounding)};
    }
    return entry->reference;
  }

 private:
  struct Entry {
    Input key;
    Rounding rounding;
    Reference<F> reference;
  };

  /// What `verdict_of` asks about a call.
  struct Arguments {
    ScalarJudge& judge;
    const Input& input;
    Rounding rounding;

    [[nodiscard]] bool has_special_cases() const {
      return !judge.operation_.function->special_cases.empty();
    }
    [[nodiscard]] Ruling ruling() const { return judge.operation_.ruling(input); }
    [[nodiscard]] double first() const {
      return judge.operation_.argument_type().approximate(input[0]);
    }
    template <typename Predicate>
    [[nodiscard]] bool any_flushed(const Predicate& holds, bool either_sign) const {
      const auto holds_at = [&](const Input& read) {
        return holds(judge.exact(read, rounding), judge.operation_.ruling(read));
      };
      return any_flushed_input(judge.operation_, input, holds_at, either_sign);
    }
  };

  /// Settles a breach that is `unsure`.
  bool exceeds_limit(const Verdict& found, const Input& input, Encoding result, Rounding rounding,
                     const Reference<F>& reference) {
    ++exact_calls_;
    if (limit_.max_ulp != infinite_error &&
        !exceeds_exactly(operation_, input, result, own_ulps(limit_, reference), rounding)) {
      return false;
    }
    return !limit_.has_tolerance() || found.size == 0 ||
           exceeds_tolerances(operation_, input, result, limit_.absolute(), limit_.relative(),
                              rounding);
  }

  /// The verdict for an exact value that is `near` or next to it, if the side does not matter.
  Verdict on_every_side(const Real& near, const Input& input, Encoding result, Mode mode) {
    const auto at = [&](const Real& value) {
      return verdict(input, result, mode, reference_of<F>(value), 2 * exact_tolerance);
    };
    const auto counts_as = [](const Verdict& one) {
      const double halves = std::clamp(std::ceil(2 * one.error), 1.0, 2 * max_sharp_error + 1);
      return std::tuple(one.undecided, one.outcome, one.breach, one.deviation, halves);
    };
    const Verdict middle = at(near);
    for (const auto step : {mpfr_nextbelow, mpfr_nextabove}) {
      Real side = near;
      step(side);
      if (counts_as(at(side)) != counts_as(middle)) return {.undecided = true};
    }
    return middle;
  }

  const Operation& operation_;
  Limit limit_;
  double period_;
  std::vector<std::optional<Entry>> cache_;
};

}  // namespace fpmath::inline verdict
