// The judgement of one result: the one definition that the CPU, the GPU, `conform` and the
// matchers share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "fpmath/utils/oracle/types/special_case.h"
#include "fpmath/utils/verdict/thresholds.h"

namespace fpmath::inline verdict {

/// The kinds from `inaccurate` on are misrounded.
enum class Outcome {
  correct,
  /// Correct only because the denormal mode allows it.
  flushed,
  inaccurate,
  zero_sign,
  /// A zero for a subnormal, in a mode that does not allow it.
  spurious_flush,
  spurious_infinity,
  missing_infinity,
  spurious_nan,
  missing_nan,
};
inline constexpr int outcome_count = 9;

[[nodiscard]] constexpr std::string_view name(Outcome outcome) {
  constexpr std::array<std::string_view, outcome_count> names{
      "correct",           "flushed",          "inaccurate",   "zero_sign",  "spurious_flush",
      "spurious_infinity", "missing_infinity", "spurious_nan", "missing_nan"};
  return names[static_cast<std::size_t>(outcome)];
}

/// `unsure` means that the error is too near the limit for the reference's tolerance.
enum class Breach { no, yes, unsure };

struct Verdict {
  Outcome outcome = Outcome::correct;
  Breach breach = Breach::no;
  double error = 0;
  /// The encoding of the result minus that of the correct one.
  std::uint32_t deviation = 0;
  /// Whether the result is less than the exact value.
  bool is_low = false;
  /// The oracle could not tell, so no other field holds.
  bool undecided = false;
  /// The size of an ULP; and the ULPs in the exact value, or in the smallest normal number if that
  /// is more. They are infinite and 0 where the result or the exact value has overflowed.
  double ulp = 1;
  double size = 1;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double absolute() const {
    return error == 0 ? 0 : error == infinite_error ? error : error * ulp;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr double relative() const {
    return error == 0 ? 0 : size == 0 ? infinite_error : error / size;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_misrounded() const {
    return outcome >= Outcome::inaccurate;
  }
};

/// How `result` differs from `correct`, which is not the same.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr Outcome fault_of(FPBits<F> result, FPBits<F> correct) {
  if (result.is_nan()) return Outcome::spurious_nan;
  if (correct.is_nan()) return Outcome::missing_nan;
  if (result.is_inf()) return Outcome::spurious_infinity;
  if (correct.is_inf()) return Outcome::missing_infinity;
  if (result.is_zero() && correct.is_zero()) return Outcome::zero_sign;
  return result.is_zero() && correct.is_subnormal() ? Outcome::spurious_flush : Outcome::inaccurate;
}

/// The limit's `max_ulp`, in fpmath's own ULPs unless it counts steps.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double own_ulps(const Limit& limit,
                                                           const Reference<F>& exact) {
  const bool spacing_changes = exact.halves == Reference<F>::binade_start && exact.offset == 0 &&
                               exact.exponent > FormatTraits<F>::min_ulp_exponent;
  return limit.metric == Metric::opencl && spacing_changes ? limit.max_ulp / 2 : limit.max_ulp;
}

/// How many numbers of the format lie between the two, one of them included.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double steps_between(FPBits<F> one, FPBits<F> other) {
  const typename FPBits<F>::Word a = one.magnitude();
  const typename FPBits<F>::Word b = other.magnitude();
  if (one.is_negative() != other.is_negative()) return static_cast<double>(a + b);
  return static_cast<double>(a > b ? a - b : b - a);
}

/// Whether `result` is a multiple of half of the exact value's ULP, or else is more than
/// `max_sharp_error` ULPs off. One that is no such multiple lies two binades lower or more, and so
/// over 2^(precision - 2) ULPs off: enough in every format but those of 8 bits.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_on_halves(FPBits<F> result,
                                                             const Reference<F>& exact) {
  return FormatTraits<F>::precision >= 8 || result.ulp_exponent() + 1 >= exact.exponent;
}

template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr Breach breach_of(const Verdict& verdict,
                                                            FPBits<F> result, FPBits<F> correct,
                                                            const Reference<F>& exact,
                                                            double tolerance, const Limit& limit) {
  if (limit.correctly_rounded && verdict.is_misrounded()) return Breach::yes;
  if (!limit.bounds_error() || verdict.error == 0) return Breach::no;
  if (verdict.error == infinite_error) return Breach::yes;
  double max_ulp = own_ulps(limit, exact);
  if (limit.metric == Metric::steps && max_ulp != infinite_error) {
    if (steps_between(result, correct) <= max_ulp) return Breach::no;
    if (!limit.has_tolerance()) return Breach::yes;
    max_ulp = infinite_error;
  }
  const Thresholds thresholds =
      Thresholds::of(limit, max_ulp, tolerance, is_on_halves(result, exact));
  // An ULP near the ends of a double's range, or past them, has only bounds for its reciprocal.
  double least_per_ulp = 0;
  double most_per_ulp = 0;
  if (limit.absolute() != 0 && verdict.size != 0) {
    least_per_ulp = verdict.ulp > 0x1p-1000 ? 1 / verdict.ulp : 0x1p1000;
    most_per_ulp = verdict.ulp <= 0x1p-1000 ? infinite_error
                   : verdict.ulp < 0x1p1000 ? least_per_ulp
                                            : 0x1p-1000;
  }
  if (verdict.error > thresholds.broken.at(most_per_ulp, verdict.size)) return Breach::yes;
  const bool meets = verdict.error <= thresholds.met.at(least_per_ulp, verdict.size) &&
                     verdict.error < Thresholds::largest_figure;
  return meets ? Breach::no : Breach::unsure;
}

/// 2^exponent, for that of an ULP in F. Beyond binary64's range, it is 0 or infinity.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr double ulp_of(int exponent) {
  if (FormatTraits<F>::width <= 32 || (exponent > -1000 && exponent < 1000))
    return power_of_two(exponent);
  exponent = std::clamp(exponent, -2000, 2000);
  return power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

/// Sets the verdict's error, and what turns that into an absolute and a relative one.
template <Format F>
FPMATH_HOST_DEVICE constexpr void measure(FPBits<F> result, FPBits<F> correct,
                                          const Reference<F>& exact, Verdict& verdict) {
  // In a format without infinities, the NaN that is missing may stand for an overflow.
  const double difference =
      !FormatTraits<F>::has_infinity && verdict.outcome == Outcome::missing_nan
          ? infinite_error
          : ulp_difference(result, exact);
  verdict.error = __builtin_fabs(difference);
  verdict.is_low = difference < 0;
  if (exact.is_huge() || result.is_inf() || correct.is_inf()) {
    verdict.ulp = infinite_error;
    verdict.size = 0;
    return;
  }
  verdict.ulp = ulp_of<F>(exact.exponent);
  constexpr auto least = Reference<F>::binade_start;
  verdict.size = exact.whole_halves() < least ? 0.5 * static_cast<double>(least)
                                              : 0.5 * as_double(exact.halves) + exact.offset;
}

/// `verdict_of` without what depends on the arguments, which bears only on a misrounded result.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr Verdict plain_verdict(FPBits<F> result,
                                                                 const Reference<F>& exact,
                                                                 double tolerance, Mode mode,
                                                                 const Limit& limit) {
  if constexpr (FormatTraits<F>::specials == Specials::none) {
    // A format without a NaN leaves open what stands for one.
    if (exact.kind == Reference<F>::Kind::nan) return {};
  }
  const FPBits<F> correct = correct_result(exact, mode.rounding);
  Verdict verdict;
  if (result.same_result(correct)) {
    if (overflows(exact, mode.rounding)) return verdict;
  } else if (flushes_results(mode.denormals) && exact.is_tiny() &&
             result.same_result(FPBits<F>::zero(exact.negative))) {
    return {.outcome = Outcome::flushed};
  } else {
    verdict.outcome = fault_of(result, correct);
    verdict.deviation = static_cast<std::uint32_t>(
        (result.is_nan() ? FPBits<F>::quiet_nan() : result).bits() - correct.bits());
  }
  measure(result, correct, exact, verdict);
  verdict.breach = breach_of(verdict, result, correct, exact, tolerance, limit);
  return verdict;
}

/// Whether the ruling makes a misrounded result right.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr bool allows(const Ruling& ruling, FPBits<F> result,
                                                       const Reference<F>& exact, Mode mode) {
  return ruling.any_result || (ruling.nan_too && result.is_nan()) ||
         (ruling.may_skip_subnormals && flushes_results(mode.denormals) && exact.is_tiny() &&
          result.same_result(FPBits<F>::min_normal(exact.negative))) ||
         ((ruling.either_sign || (ruling.either_zero && result.is_zero())) &&
          result.magnitude() == correct_result(exact, mode.rounding).magnitude());
}

/// Whether Annex F lists this value, and the format holds it.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr bool is_prescribed(const Ruling& ruling,
                                                              const Reference<F>& exact) {
  return exact.kind != Reference<F>::Kind::finite ||
         (!exact.is_inexact() && (exact.halves == 0 || ruling.prescribed));
}

/// OpenCL lets a zero of either sign stand for any subnormal number that meets the limit.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr bool opencl_may_flush(const Reference<F>& exact,
                                                                 const Limit& limit) {
  return exact.is_tiny() ||
         (exact.kind == Reference<F>::Kind::finite && exact.halves != 0 &&
          limit.max_ulp != infinite_error &&
          ulp_distance(FPBits<F>::min_normal(exact.negative), exact) < limit.max_ulp);
}

/// Judges `result`, given a reference that rounds as the exact value does and is within
/// `tolerance` ULPs of it, by a limit that is not `restricted`. `arguments` is asked only about a
/// result that looks wrong. It has
///   has_special_cases() whether the function has any; without, only a NaN can get a ruling;
///   ruling()            the call's `Ruling`;
///   any_flushed(holds, either_sign)
///                       whether holds(reference, ruling) for the call with some of its subnormal
///                       arguments read as zero.
template <Format F, typename Arguments>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr Verdict verdict_of(FPBits<F> result,
                                                              const Reference<F>& exact,
                                                              double tolerance, Mode mode,
                                                              const Limit& limit,
                                                              const Arguments& arguments) {
  Verdict verdict = plain_verdict(result, exact, tolerance, mode, limit);
  if (verdict.is_misrounded()) {
    if ((arguments.has_special_cases() || result.is_nan()) &&
        allows(arguments.ruling(), result, exact, mode)) {
      return {};
    }
    const bool opencl = limit.metric == Metric::opencl && limit.is_set();
    const bool may_be_flushed = opencl && flushes_results(mode.denormals) && result.is_zero();
    const auto is_right = [&](const Reference<F>& flushed, const Ruling& ruling) {
      const Verdict other = plain_verdict(result, flushed, 0, mode, limit);
      return !other.is_misrounded() || allows(ruling, result, flushed, mode) ||
             (opencl && other.breach == Breach::no && !is_prescribed(ruling, flushed)) ||
             (may_be_flushed && opencl_may_flush(flushed, limit));
    };
    if (opencl && !exact.is_inexact() && is_prescribed(arguments.ruling(), exact)) {
      verdict.breach = Breach::yes;
    }
    if ((may_be_flushed && opencl_may_flush(exact, limit)) ||
        (flushes_inputs(mode.denormals) && arguments.any_flushed(is_right, opencl))) {
      return {.outcome = Outcome::flushed};
    }
  }
  return verdict;
}

}  // namespace fpmath::inline verdict
