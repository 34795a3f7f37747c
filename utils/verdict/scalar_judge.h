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

/// Whether a special case, or a subnormal argument that is read as zero, may make a misrounded
/// result right, though it is no zero. Both go by the arguments' classes.
[[nodiscard]] inline bool may_be_excused(const Operation& operation, const Input& input,
                                         Mode mode) {
  const Ruling ruling =
      operation.function->special_cases.empty() ? Ruling{} : operation.ruling(input);
  return ruling.any_result || ruling.either_sign || ruling.may_skip_subnormals ||
         (flushes_inputs(mode.denormals) &&
          any_flushed_input(operation, input, [](const Input&) { return true; }));
}

/// `Limit::at` for one call.
[[nodiscard]] inline Limit limit_for_call(const Limit& limit, const Operation& operation,
                                          const Input& input) {
  return limit.at(operation.argument_type().approximate(input[0]),
                  operation.arity() > 1 ? operation.argument_type(1).approximate(input[1]) : 0);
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
    /// Enough for a batch, where inputs that are whole periods apart share a value too.
    periods,
  };

  /// `operation` outlives this.
  ScalarJudge(const Operation& operation, const Limit& limit, Memory memory = Memory::one_input)
      : operation_(operation),
        limit_(limit),
        period_(memory == Memory::periods ? operation.function->period : 0),
        cache_size_(memory == Memory::one_input ? 8 : 4096) {}

  Verdict verdict(const Input& input, Encoding result, Mode mode) override {
    try {
      return verdict(input, result, mode, exact(input, mode.rounding), exact_tolerance);
    } catch (const Undecidable& undecidable) {
      return on_every_side(undecidable, input, result, mode);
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
    const auto bits = FPBits<F>::from_bits(result);
    if (tolerance > 2 * exact_tolerance && !is_on_halves(bits, reference)) {
      // The histogram's edges are multiples of 1/2, and such an error may lie on either side.
      const double halves = 2 * ulp_distance(bits, reference);
      if (std::abs(halves - std::round(halves)) <= 2 * tolerance)
        return verdict(input, result, mode);
    }
    try {
      Verdict found = verdict_of(bits, reference, tolerance, mode, limit_at(input),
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
    // An expression reads the mode only for the sign of a sum that cancels.
    const Function& function = *operation_.function;
    if (!function.reads_rounding || (function.expression && rounding != Rounding::down))
      rounding = Rounding::nearest;
    Input key = input;
    if (period_ != 0) {
      const double x = operation_.argument_type().approximate(input[0]);
      const double reduced = std::copysign(x - period_ * std::trunc(x / period_), x);
      key[0] = FPBits(std::isfinite(x) ? reduced : x).bits();
    }
    const auto mixed = static_cast<std::uint64_t>(key[0] ^ key[1] >> 1) * 0x9e37'79b9'7f4a'7c15;
    cache_.resize(cache_size_);
    std::optional<Entry>& entry =
        cache_[((mixed >> 52) + static_cast<std::size_t>(rounding)) & (cache_.size() - 1)];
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
    template <typename Predicate>
    [[nodiscard]] bool any_flushed(const Predicate& holds, bool either_sign) const {
      const auto holds_at = [&](const Input& read) {
        return holds(judge.exact(read, rounding), judge.operation_.ruling(read));
      };
      return any_flushed_input(judge.operation_, input, holds_at,
                               either_sign && layout_of(judge.operation_.format).has_minus_zero());
    }
  };

  /// The reference lasts until the next call.
  const Limit& limit_at(const Input& input) {
    if (limit_.restricted) limit_here_ = limit_for_call(limit_, operation_, input);
    return limit_.restricted ? limit_here_ : limit_;
  }

  /// Settles a breach that is `unsure`.
  bool exceeds_limit(const Verdict& found, const Input& input, Encoding result, Rounding rounding,
                     const Reference<F>& reference) {
    ++exact_calls_;
    const Limit& limit = limit_at(input);
    if (limit.max_ulp != infinite_error && limit.metric != Metric::steps &&
        !exceeds_exactly(operation_, input, result, own_ulps(limit, reference), rounding)) {
      return false;
    }
    return !limit.has_tolerance() || found.size == 0 ||
           exceeds_tolerances(operation_, input, result, limit.absolute(), limit.relative(),
                              rounding);
  }

  /// The verdict, if it is the same wherever the undecided value lies. With a limit, only that
  /// must be: the figures then take the value for the boundary that it cannot be told from.
  Verdict on_every_side(const Undecidable& value, const Input& input, Encoding result, Mode mode) {
    const Limit limit = limit_at(input);
    if (!limit.correctly_rounded && limit.max_abs != infinite_error &&
        value.is_within(limit.max_abs, operation_.result_type().exact(result))) {
      return plain_verdict(FPBits<F>::from_bits(result),
                           reference_of<F>(value.near.value_or(value.ends.front())), 0, mode, {});
    }
    if (!value.near) return {.undecided = true};
    const auto at = [&](const Real& side) {
      return verdict(input, result, mode, reference_of<F>(side), 2 * exact_tolerance);
    };
    const auto figures = [](const Verdict& one) {
      const double halves = std::clamp(std::ceil(2 * one.error), 1.0, 2 * max_sharp_error + 1);
      return std::tuple(one.outcome, one.deviation, halves);
    };
    const Verdict middle = at(*value.near);
    for (const Real& side : value.sides()) {
      const Verdict other = at(side);
      if (other.undecided || other.breach != middle.breach ||
          (!limit_.is_set() && figures(other) != figures(middle)))
        return {.undecided = true};
    }
    return middle;
  }

  const Operation& operation_;
  Limit limit_;
  Limit limit_here_;
  double period_;
  /// The cache is made when it is first needed.
  std::size_t cache_size_;
  std::vector<std::optional<Entry>> cache_;
};

}  // namespace fpmath::inline verdict
