#include "fpmath/utils/inputs/line.h"

#include <algorithm>

#include "fpmath/utils/oracle/mpfr/exact.h"

namespace fpmath::inline inputs {

double NumberLine::value(Ordinal x) const { return type_.approximate(encoding(x)); }

Ordinal NumberLine::round(const Real& x, Rounding rounding) const {
  if (type_.is_integer()) {
    const mpfr_rnd_t mode = mpfr_mode(rounding);
    // These saturate.
    const Ordinal whole =
        type_.is_unsigned() ? Ordinal{mpfr_get_uj(x, mode)} : mpfr_get_sj(x, mode);
    return std::clamp(whole, all().first, all().last);
  }
  return visit_any_format(type_.format(), [&]<Format F>(F) {
    return ordinal(correct_result(reference_of<F>(x), rounding).bits());
  });
}

Ordinal NumberLine::round_end(const Real& x, Rounding rounding) const {
  const Ordinal rounded = round(x, rounding);
  if (!type_.is_nan(encoding(rounded))) return rounded;
  return mpfr_signbit(x.get()) != 0 ? finite().first : finite().last;
}

Ordinal bisect(Stretch stretch, const std::function<bool(Ordinal)>& has_property) {
  while (stretch.width() > 1) {
    const Ordinal middle = stretch.at(stretch.width() / 2);
    (has_property(middle) ? stretch.first : stretch.last) = middle;
  }
  return stretch.first;
}

}  // namespace fpmath::inline inputs
