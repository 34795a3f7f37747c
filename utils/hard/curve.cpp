#include "fpmath/utils/hard/curve.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/inputs/zones.h"
#include "fpmath/utils/oracle/expression/outline.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/progression_series.h"
#include "fpmath/utils/oracle/types/undecidable.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline hard {

Curve::Curve(const Operation& operation, const Input& fixed)
    : operation_(operation),
      fixed_(fixed),
      line_(operation.argument_type()),
      result_(layout_of(operation.result_type().format())) {
  if (operation.result_type().is_pair())
    throw Error("a {} result is not rounded, so no input is hard", operation.result_type().name());
  if (!is_smooth(operation)) {
    throw Error("{} is not a smooth function of a real number, so its hard cases cannot be listed",
                operation.name());
  }
}

bool Curve::is_smooth(const Operation& operation) {
  return operation.function->series && !operation.argument_type().is_integer() &&
         !operation.result_type().is_integer() && !operation.result_type().is_pair();
}

Input Curve::input(Ordinal x) const {
  Input all = fixed_;
  all[0] = line_.encoding(x);
  return all;
}

int Curve::spacing(Ordinal x) const { return spacing_at(line_.type(), line_.encoding(x)); }

std::optional<Real> Curve::value(Ordinal x, mpfr_prec_t precision) const {
  try {
    return exact_value(operation_, input(x), precision);
  } catch (const Undecidable&) {
    return std::nullopt;
  }
}

bool Curve::is_monotone(Ordinal first, Ordinal last) const {
  const Function& function = *operation_.function;
  // An expression may turn between two doubles, so it is told the exact ends.
  if (function.expression) {
    return operation_.arity() == 1 &&
           Outline(function.expression).direction(line_.exact(first), line_.exact(last)) != 0;
  }
  return function.is_monotone({line_.value(first), line_.value(last)},
                              std::ldexp(1, spacing(first)));
}

std::vector<Stretch> Curve::strata(const std::vector<Stretch>& stretches) const {
  std::vector<Ordinal> zone_ends;
  for (const ZoneStretch& zone : find_zones(operation_, 0, fixed_))
    zone_ends.push_back(zone.inputs.last);
  const Ordinal normal = Ordinal{1} << line_.info().fraction_width();
  const auto binade_size = [&](Ordinal magnitude) {
    Ordinal size = normal;
    while (size > 1 && size > magnitude) size /= 2;
    return size;
  };
  std::vector<Stretch> parts;
  for (const Stretch& stretch : stretches) {
    const Ordinal last = std::min(stretch.last, line_.finite().last);
    for (Ordinal x = std::max(stretch.first, line_.finite().first); x <= last;) {
      const Ordinal binade_end = x | (binade_size(x < 0 ? ~x : x) - 1);
      const auto zone_end = std::ranges::lower_bound(zone_ends, x);
      parts.push_back(
          {x, std::min({last, binade_end, zone_end != zone_ends.end() ? *zone_end : last})});
      x = parts.back().last + 1;
    }
  }
  return parts;
}

}  // namespace fpmath::inline hard
