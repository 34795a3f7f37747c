#include "fpmath/utils/inputs/by_result.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/oracle/mpfr/exact.h"

namespace fpmath::inline inputs {
namespace {

/// One of the range's stretches, without its NaNs and infinities if it holds anything else.
Stretch any_finite_stretch(const NumberLine& line, const Range& range, Random& random) {
  const Stretch& whole = range.stretches[random.up_to(range.stretches.size() - 1)];
  return overlap(whole, line.finite()).value_or(whole);
}

}  // namespace

Ordinal at_any_scale(const NumberLine& line, const Range& range, int most_exponent,
                     Random& random) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::uint64_t reach = std::uint64_t{2} << random.up_to(bit_width(most_exponent) - 1);
    const auto exponent =
        static_cast<long>(random.up_to(std::min<std::uint64_t>(reach, most_exponent)));
    Real x(64, 1 + static_cast<double>(random.next()) * 0x1p-64);
    mpfr_mul_2si(x.get(), x.get(), random.up_to(1) == 0 ? exponent : -exponent, MPFR_RNDN);
    mpfr_setsign(x.get(), x.get(), random.up_to(1) == 0, MPFR_RNDN);
    const Ordinal chosen = line.round(x);
    if (range.contains(chosen) && line.finite().contains(chosen)) return chosen;
  }
  const Stretch stretch = any_finite_stretch(line, range, random);
  return stretch.at(random.wide_up_to(stretch.width()));
}

std::optional<ResultRegion> choose_by_result(const Operation& operation,
                                             std::span<const Range> ranges, Random& random) {
  if (operation.result_type().is_integer()) return std::nullopt;
  Input input{};
  for (std::size_t i = 1; i < ranges.size(); ++i) {
    const NumberLine line(operation.argument_type(i));
    // From twice the precision on, nothing is left between the zeros and the infinities.
    const int most = random.up_to(7) == 0 ? line.info().emax : 2 * line.info().precision;
    input[i] = line.encoding(at_any_scale(line, ranges[i], most, random));
  }
  const NumberLine line(operation.argument_type());
  const NumberLine results(operation.result_type());
  const auto size_at = [&](Ordinal x) {
    input[0] = line.encoding(x);
    const Ordinal result = results.round(exact_value(operation, input, 32));
    return result < 0 ? ~result : result;
  };

  // One sign at a time, since the size of many functions is even. Negative arguments often give
  // NaN.
  Stretch side = any_finite_stretch(line, ranges[0], random);
  if (side.first < -2 && side.last > 1) {
    const bool negative = random.up_to(1) == 0 && size_at(-2) <= results.finite().last + 1;
    side = negative ? Stretch{side.first, -2} : Stretch{1, side.last};
  }
  const Ordinal at_first = size_at(side.first);
  const Ordinal at_last = size_at(side.last);
  const Stretch sizes{std::min(at_first, at_last), std::max(at_first, at_last)};
  if (sizes.last > results.finite().last + 1 || sizes.width() < 64) return std::nullopt;
  const Ordinal wanted = sizes.at(1 + random.wide_up_to(sizes.width() - 1));

  // It ends when the results at both ends are within a sixteenth of all sizes.
  for (Ordinal low = at_first, high = at_last; side.width() > 1;) {
    if (static_cast<UInt128>(std::max(low, high) - std::min(low, high)) < sizes.width() / 16 &&
        side.width() < line.info().min_normal()) {
      break;
    }
    const Ordinal middle = side.at(side.width() / 2);
    const Ordinal size = size_at(middle);
    const bool like_first = (size < wanted) == (at_first < wanted);
    (like_first ? side.first : side.last) = middle;
    (like_first ? low : high) = size;
  }
  input[0] = line.encoding(side.at(random.wide_up_to(side.width())));
  return ResultRegion{input, side};
}

}  // namespace fpmath::inline inputs
