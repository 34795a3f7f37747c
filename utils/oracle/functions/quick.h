// `Function::quick` for the table's functions. None calls the system's math library, which may be
// the subject. The tests compare each with MPFR.
#pragma once

#include <cmath>

#include "fpmath/math/fp/bits.h"
#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline oracle::quick {

double identity(const QuickCall& call);
double fabs(const QuickCall& call);
double copysign(const QuickCall& call);
double ceil(const QuickCall& call);
double floor(const QuickCall& call);
double trunc(const QuickCall& call);
double round(const QuickCall& call);
double roundeven(const QuickCall& call);
double rint(const QuickCall& call);
double fractional_part(const QuickCall& call);
double logb(const QuickCall& call);
double significand(const QuickCall& call);
double frexp_fraction(const QuickCall& call);
double frexp_exponent(const QuickCall& call);
double fdim(const QuickCall& call);
double fmod(const QuickCall& call);
double remainder(const QuickCall& call);
double quotient(const QuickCall& call);
double quotient_in_seven_bits(const QuickCall& call);
double sqrt(const QuickCall& call);
double sign_of_gamma(const QuickCall& call);
double payload(const QuickCall& call);

// These answer only for the 16-bit formats. docs/oracle.md derives their bounds.
double hypot(const QuickCall& call);
double pow(const QuickCall& call);
double powr(const QuickCall& call);
double atan2(const QuickCall& call);
double atan2pi(const QuickCall& call);

inline constexpr double nan = __builtin_nan("");

/// The number after `x`, which is no NaN, in the call's format. That must have infinities.
[[nodiscard]] double next_up(double x, const QuickCall& call);
[[nodiscard]] bool is_payload(const QuickCall& call, bool signaling);

/// The place of `x` in IEEE 754's total order.
[[nodiscard]] inline std::int64_t place_of(double x) {
  const auto magnitude = static_cast<std::int64_t>(FPBits(x).magnitude());
  return FPBits(x).is_negative() ? ~magnitude : magnitude;
}

template <double (*Round)(const QuickCall&)>
double in_64_bits(const QuickCall& call) {
  const double whole = Round(call);
  return whole >= -0x1p63 && whole < 0x1p63 ? whole : nan;
}

template <int Direction>
double neighbour(const QuickCall& call) {
  if (call.precision <= FormatTraits<Float8E4M3>::precision) return no_stand_in;
  const double toward = Direction == 0 ? call.y : Direction * __builtin_inf();
  if (std::isunordered(call.x, toward)) return nan;
  if (call.x == toward) return toward;
  return toward > call.x ? next_up(call.x, call) : -next_up(-call.x, call);
}

template <bool Larger, bool ByMagnitude, bool PrefersNumbers>
double choose(const QuickCall& call) {
  const double x = call.x;
  const double y = call.y;
  if (std::isunordered(x, y)) return !PrefersNumbers ? nan : std::isnan(x) ? y : x;
  const bool above = ByMagnitude && std::abs(x) != std::abs(y) ? std::abs(x) > std::abs(y)
                                                               : place_of(x) > place_of(y);
  return above == Larger ? x : y;
}

template <bool ByMagnitude>
double total_order(const QuickCall& call) {
  return ByMagnitude ? FPBits(call.x).magnitude() <= FPBits(call.y).magnitude()
                     : place_of(call.x) <= place_of(call.y);
}

template <Classes Among>
double is_among(const QuickCall& call) {
  return (class_of(call.x) & Among) != 0;
}

template <bool Signaling>
double is_no_payload(const QuickCall& call) {
  return !is_payload(call, Signaling);
}

template <bool Signaling>
double nan_if_payload(const QuickCall& call) {
  return is_payload(call, Signaling) ? nan : 0;
}

}  // namespace fpmath::inline oracle::quick
