// What C's rules need to know of one result, whatever its type.
#pragma once

#include <memory>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/verdict/verdict.h"

namespace fpmath::inline conform {

/// Within this many ULPs of a threshold, an inaccurate result may lie on its other side.
inline constexpr int threshold_ulps = 8;

/// An exact value, seen from a result's type in a rounding mode. An integer has only the first two.
struct ExactFacts {
  bool nan = false;
  bool infinite = false;
  /// It differs from `correct`.
  bool inexact = false;
  /// Nonzero and below the normal numbers, before rounding.
  bool tiny = false;
  /// It is so after rounding to the format's precision too, which is IEEE 754's other rule.
  bool tiny_after_rounding = false;
  bool overflows = false;
  /// By more than `threshold_ulps`.
  bool far_overflow = false;
  Encoding correct = 0;
};

template <Format F>
[[nodiscard]] ExactFacts facts_of(const Reference<F>& exact, Rounding rounding) {
  using Traits = FormatTraits<F>;
  using Kind = typename Reference<F>::Kind;
  const bool too_large = overflows(exact, rounding);
  const bool far =
      exact.exponent > Traits::emax - Traits::fraction_width + 1 ||
      (exact.is_huge() && exact.halves > Reference<F>::binade_start + 2 * threshold_ulps);
  // With no limit on the exponent, the numbers just below the normal ones are half an ULP apart.
  const auto halves_below = Reference<F>::binade_start - exact.halves;
  const bool outward = rounding == (exact.negative ? Rounding::down : Rounding::up);
  const bool becomes_normal =
      rounding == Rounding::nearest
          ? halves_below == 0 || (halves_below == 1 && exact.offset == 0.25)
          : outward && (halves_below == 0 || (halves_below == 1 && exact.offset > 0));
  return {.nan = exact.kind == Kind::nan,
          .infinite = exact.kind == Kind::infinite,
          .inexact = exact.is_inexact() || too_large,
          .tiny = exact.is_tiny(),
          .tiny_after_rounding = exact.is_tiny() && !becomes_normal,
          .overflows = too_large,
          .far_overflow = too_large && far,
          .correct = correct_result(exact, rounding).bits()};
}

/// Asks MPFR about one result of an operation. One thread at a time may use it.
class ResultOracle {
 public:
  ResultOracle() = default;
  virtual ~ResultOracle() = default;
  ResultOracle(const ResultOracle&) = delete;
  ResultOracle& operator=(const ResultOracle&) = delete;

  [[nodiscard]] virtual ExactFacts facts(const Input& input, Rounding rounding) = 0;
  [[nodiscard]] virtual Verdict verdict(const Input& input, Encoding result, Rounding rounding) = 0;
  /// `Judge::correct`, which knows the bits of a NaN too.
  [[nodiscard]] virtual Encoding correct(const Input& input, Rounding rounding) = 0;
  /// `is_prescribed`.
  [[nodiscard]] virtual bool prescribes(const Input& input, Rounding rounding) = 0;
};

/// `operation` outlives it.
[[nodiscard]] std::unique_ptr<ResultOracle> result_oracle(const Operation& operation);

}  // namespace fpmath::inline conform
