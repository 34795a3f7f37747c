// The quick forms of the exact operations. With at most 24 bits in the arguments, all of this
// arithmetic is exact, and no subnormal double arises.
#include <algorithm>

#include "fpmath/utils/oracle/functions/quick.h"

namespace fpmath::inline oracle::quick {
namespace {

bool is_regular(double x) { return std::isfinite(x) && x != 0; }
int binade_of(double x) { return FPBits(x).biased_exponent() - 1023; }

double to_integer(double x, Rounding rounding) {
  if (!(std::abs(x) < 0x1p52)) return x;
  const double shift = std::copysign(0x1p52, x);
  double whole = (x + shift) - shift;
  if (rounding == Rounding::zero) rounding = x < 0 ? Rounding::up : Rounding::down;
  if (rounding == Rounding::up && whole < x) whole += 1;
  if (rounding == Rounding::down && whole > x) whole -= 1;
  return std::copysign(whole, x);
}

/// |x| modulo `modulus`, which is positive and has at most 24 bits.
double modulo(double x, double modulus) {
  if (std::abs(x) < modulus) return std::abs(x);
  const auto digits = [](double value) { return FPBits(value).significand() >> 29; };
  const std::uint64_t divisor = digits(modulus);
  std::uint64_t rest = digits(x);
  int shift = binade_of(x) - binade_of(modulus);
  do {
    const int step = std::min(shift, 39);
    rest = (rest << step) % divisor;
    shift -= step;
  } while (shift > 0);
  return static_cast<double>(static_cast<std::int64_t>(rest)) *
         power_of_two(binade_of(modulus) - 23);
}

bool has_no_remainder(const QuickCall& call) {
  return !std::isfinite(call.x) || std::isnan(call.y) || call.y == 0;
}

/// |x| modulo `period` |y|, and the integer from 0 to `period` that is nearest to that over |y|.
std::pair<double, double> divide(const QuickCall& call, double period = 8) {
  const double rest = modulo(call.x, period * std::abs(call.y));
  // A quotient of 24-bit numbers is a tie, or else far more than 2^-53 from one.
  return {rest, to_integer(rest / std::abs(call.y), Rounding::nearest)};
}

double quotient_modulo(const QuickCall& call, double period) {
  if (has_no_remainder(call)) return nan;
  const double times = divide(call, period).second;
  const bool wraps = times < period && std::abs(call.x) >= period * std::abs(call.y);
  const double size = wraps ? times + period : times;
  return std::signbit(call.x) != std::signbit(call.y) ? -size : size;
}

}  // namespace

double identity(const QuickCall& call) { return call.x; }
double fabs(const QuickCall& call) { return std::abs(call.x); }
double copysign(const QuickCall& call) { return std::copysign(call.x, call.y); }
double ceil(const QuickCall& call) { return to_integer(call.x, Rounding::up); }
double floor(const QuickCall& call) { return to_integer(call.x, Rounding::down); }
double trunc(const QuickCall& call) { return to_integer(call.x, Rounding::zero); }
double roundeven(const QuickCall& call) { return to_integer(call.x, Rounding::nearest); }
double rint(const QuickCall& call) { return to_integer(call.x, call.rounding); }

double round(const QuickCall& call) {
  const double whole = to_integer(call.x, Rounding::zero);
  return std::abs(call.x - whole) >= 0.5 ? whole + std::copysign(1, call.x) : whole;
}

double fractional_part(const QuickCall& call) {
  return std::copysign(std::isinf(call.x) ? 0 : call.x - to_integer(call.x, Rounding::zero),
                       call.x);
}

double logb(const QuickCall& call) {
  if (is_regular(call.x)) return binade_of(call.x);
  return call.x == 0 ? -__builtin_inf() : std::abs(call.x);
}

double significand(const QuickCall& call) {
  return is_regular(call.x) ? call.x * power_of_two(-binade_of(call.x)) : call.x;
}

double frexp_fraction(const QuickCall& call) { return significand(call) / 2; }

double frexp_exponent(const QuickCall& call) {
  if (!std::isfinite(call.x)) return nan;
  return call.x == 0 ? 0 : binade_of(call.x) + 1;
}

double fdim(const QuickCall& call) {
  if (call.x <= call.y) return 0;
  const double difference = call.x - call.y;
  if (!std::isfinite(difference)) return difference;
  // Knuth's two-sum gives what was lost, with which the difference is rounded to odd.
  const double part = difference - call.x;
  const double lost = (call.x - (difference - part)) - (call.y + part);
  const std::uint64_t bits = FPBits(difference).bits();
  return lost == 0 ? difference
                   : FPBits<double>::from_bits((lost < 0 ? bits - 1 : bits) | 1).value();
}

double fmod(const QuickCall& call) {
  return has_no_remainder(call) ? nan : std::copysign(modulo(call.x, std::abs(call.y)), call.x);
}

double remainder(const QuickCall& call) {
  if (has_no_remainder(call)) return nan;
  if (std::isinf(call.y)) return call.x;
  const auto [rest, times] = divide(call);
  return (rest - times * std::abs(call.y)) * std::copysign(1, call.x);
}

double quotient(const QuickCall& call) { return quotient_modulo(call, 8); }
double quotient_in_seven_bits(const QuickCall& call) { return quotient_modulo(call, 128); }

// The root of a 24-bit number is a boundary, or else more than 2^-53 from one.
double sqrt(const QuickCall& call) { return call.x < 0 ? nan : __builtin_sqrt(call.x); }

double sign_of_gamma(const QuickCall& call) {
  const double whole = to_integer(call.x, Rounding::zero);
  if (std::isnan(call.x) || (call.x < 0 && whole == call.x)) return nan;
  return std::signbit(call.x) && to_integer(whole / 2, Rounding::zero) == whole / 2 ? -1 : 1;
}

double payload(const QuickCall& call) {
  const std::uint64_t bits = FPBits(call.x).bits() & (FPBits<double>::quiet_mask - 1);
  return std::isnan(call.x) ? static_cast<double>(bits >> (53 - call.precision)) : -1;
}

bool is_payload(const QuickCall& call, bool signaling) {
  return call.x >= (signaling ? 1 : 0) && call.x < power_of_two(call.precision - 2) &&
         call.x == to_integer(call.x, Rounding::nearest);
}

double next_up(double x, const QuickCall& call) {
  const double beyond = power_of_two(2 - call.emin);
  if (x > beyond) return x;
  x = std::max(x, -beyond);
  // Above a negative power of two lies the finer spacing.
  const int binade = std::max(binade_of(x < 0 ? x * (1 - 0x1p-30) : x), call.emin);
  const double next = x + power_of_two(binade + 1 - call.precision);
  return next == beyond ? __builtin_inf() : next == 0 ? -0.0 : next;
}

}  // namespace fpmath::inline oracle::quick
