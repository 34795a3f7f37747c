#include "fpmath/utils/audit/plot/plot.h"

#include <algorithm>
#include <cmath>

namespace fpmath::inline audit {
namespace {

/// log2 at the powers of two, and a straight line between them. For a normal number, that is its
/// encoding with the point after the exponent field.
double binades_in(double magnitude) {
  const bool is_subnormal = magnitude < 0x1p-1022;
  const FPBits<double> normal(is_subnormal ? magnitude * 0x1p64 : magnitude);
  // Without its last bits the encoding converts exactly.
  return static_cast<double>(static_cast<std::int64_t>(normal.bits() >> 12)) * 0x1p-40 -
         (is_subnormal ? 64 : 0);
}

/// In columns from zero. By binade, -0 and the smallest negative numbers lie just below 0.
double from_zero(const PlotAxis& axis, double position) {
  if (!axis.is_by_binade()) return position / axis.step;
  const double binades =
      binades_in(std::max(std::abs(position), axis.tiny)) - binades_in(axis.tiny);
  return (std::signbit(position) ? -binades - 0x1p-40 : binades) / axis.step;
}

}  // namespace

double PlotAxis::place(double position) const {
  return from_zero(*this, position) - std::floor(from_zero(*this, low));
}

int PlotAxis::column(double position) const {
  if (std::isnan(position)) return not_a_number;
  const double number = std::isinf(position) ? position
                                             : std::floor(from_zero(*this, position)) -
                                                   std::floor(from_zero(*this, low));
  if (std::abs(number) <= reach) return static_cast<int>(number);
  return number < 0 ? below : above;
}

}  // namespace fpmath::inline audit
