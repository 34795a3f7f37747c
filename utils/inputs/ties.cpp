#include "fpmath/utils/inputs/ties.h"

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline inputs {
namespace {

/// An integer's absolute value, or the encoding of a number's.
UInt128 magnitude_at(const NumberLine& line, Ordinal x) {
  return static_cast<UInt128>(x >= 0 ? x : line.type().is_integer() ? -x : ~x);
}

Ordinal signed_ordinal(const NumberLine& line, UInt128 magnitude, bool negative) {
  const auto x = static_cast<Ordinal>(magnitude);
  return std::clamp(!negative                  ? x
                    : line.type().is_integer() ? -x
                                               : ~x,
                    line.finite().first, line.finite().last);
}

/// How many low bits of the magnitude lie below the result's last place.
int dropped_bits(const NumberLine& line, UInt128 magnitude, Type result) {
  if (line.type().is_integer()) return result.ulp_exponent(bit_width(magnitude) - 1);
  const FormatLayout& info = line.info();
  const int binade = std::max(static_cast<int>(info.binade(magnitude)), 1) + info.emin - 1;
  return std::min(result.ulp_exponent(binade) - (binade - info.fraction_width()),
                  info.fraction_width());
}

/// The magnitude of a number of any size that the result can hold, or a little beyond.
UInt128 magnitude_at_any_scale(const NumberLine& line, Type result, Random& random) {
  int bits = line.info().fraction_width();
  UInt128 start = 0;
  if (line.type().is_integer()) {
    bits = static_cast<int>(random.up_to(line.type().width() - 1));
    start = UInt128{1} << bits;
  } else {
    const FormatLayout layout = layout_of(result.format());
    const int low = result.is_integer() ? -3 : layout.emin - layout.precision - 1;
    const int high = result.is_integer() ? result.width() : layout.emax + 1;
    Real power(2);
    mpfr_set_si_2exp(power, 1, low + static_cast<int>(random.up_to(high - low)), MPFR_RNDN);
    start = static_cast<UInt128>(std::min(line.round(power), line.finite().last));
  }
  const UInt128 all_ones = (UInt128{1} << bits) - 1;
  const std::uint64_t kind = random.up_to(7);
  return start | (kind == 0 ? 0 : kind == 1 ? all_ones : random.wide_up_to(all_ones));
}

}  // namespace

Ordinal near_tie(const Operation& operation, Ordinal x, Random& random) {
  const NumberLine line(operation.argument_type());
  UInt128 magnitude = magnitude_at(line, x);
  const int dropped = dropped_bits(line, magnitude, operation.result_type());
  if (dropped <= 0 || !line.finite().contains(x)) return x;
  magnitude = magnitude >> dropped << dropped;
  if (random.up_to(3) != 0) magnitude |= UInt128{1} << (dropped - 1);
  const UInt128 bit = UInt128{1} << (random.up_to(1) == 0 ? 0 : random.up_to(dropped - 1));
  const std::uint64_t move = random.up_to(2);
  if (move == 1) magnitude += bit;
  if (move == 2 && magnitude >= bit) magnitude -= bit;
  return signed_ordinal(line, magnitude, x < 0);
}

std::vector<Input> ties_at_every_scale(const Operation& operation) {
  const NumberLine line(operation.argument_type());
  Random random(0);
  std::vector<Input> inputs(operation.function->is_conversion ? 1 << 15 : 1 << 11);
  for (Input& input : inputs) {
    for (int k = 0; k < operation.arity(); ++k) {
      const UInt128 magnitude = magnitude_at_any_scale(line, operation.result_type(), random);
      const bool negative = !line.type().is_unsigned() && random.up_to(1) == 0;
      input[k] =
          line.encoding(near_tie(operation, signed_ordinal(line, magnitude, negative), random));
    }
  }
  return inputs;
}

}  // namespace fpmath::inline inputs
