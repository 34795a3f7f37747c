#include "fpmath/utils/inputs/zones.h"

#include <algorithm>
#include <optional>

#include "fpmath/utils/oracle/mpfr/exact.h"

namespace fpmath::inline inputs {
namespace {

/// Nothing for an exact zero or infinity, which belongs to the zone around it.
std::optional<Zone> zone_at(const Operation& operation, const Input& input) {
  return visit_any_format(
      operation.result_type().format(), [&]<Format F>(F) -> std::optional<Zone> {
        const Reference<F> exact =
            reference_of<F>(guiding_value(operation, input, working_precision<F>));
        const FPBits<F> result = correct_result(exact, Rounding::nearest);
        if (result.is_nan()) return Zone::nan;
        if (result.is_subnormal()) return Zone::subnormal;
        if (!result.is_zero() && !result.is_inf()) return Zone::normal;
        if (result.is_inf())
          return overflows(exact, Rounding::nearest) ? std::optional(Zone::overflow) : std::nullopt;
        return exact.is_inexact() ? std::optional(Zone::zero) : std::nullopt;
      });
}

/// A number with an odd significand in each binade near 1, and in fewer further out; both signs.
std::vector<Ordinal> samples(const NumberLine& line) {
  const FormatLayout& info = line.info();
  const int stride = std::max(16, (info.emax + 1) / 64);
  std::vector<Ordinal> points{1, line.finite().last};
  for (int exponent = info.emin - 1; exponent <= info.emax; ++exponent) {
    if (std::abs(exponent) > 16 && exponent % stride != 0 && exponent > info.emin) continue;
    const Encoding binade = static_cast<Encoding>(exponent - info.emin + 1) * info.min_normal();
    points.push_back(static_cast<Ordinal>(binade + (info.min_normal() / 3 | 1)));
  }
  for (const Ordinal x : std::vector(points)) points.push_back(~x);
  std::ranges::sort(points);
  return points;
}

}  // namespace

std::vector<ZoneStretch> find_zones(const Operation& operation, int argument, const Input& fixed) {
  const NumberLine line(operation.argument_type(argument));
  const auto zone_of = [&](Ordinal x) {
    Input input = fixed;
    input.at(argument) = line.encoding(x);
    return zone_at(operation, input);
  };

  std::vector<ZoneStretch> zones;
  for (const Ordinal x : samples(line)) {
    const std::optional<Zone> zone = zone_of(x);
    if (!zone) continue;
    if (zones.empty()) zones.push_back({*zone, {line.finite().first, x}});
    while (zones.back().zone != *zone) {
      const ZoneStretch current = zones.back();
      const Ordinal last = bisect({current.inputs.last, x}, [&](Ordinal middle) {
        // A zero or a pole at the edge of the domain is inside it.
        const auto found = zone_of(middle);
        return found ? *found == current.zone : current.zone != Zone::nan;
      });
      zones.back().inputs.last = last;
      Ordinal next = last + 1;
      while (!zone_of(next)) next = next - last < 8 ? next + 1 : x;
      zones.push_back({zone_of(next).value_or(*zone), {last + 1, next}});
    }
    zones.back().inputs.last = x;
  }
  if (!zones.empty()) zones.back().inputs.last = line.finite().last;
  return zones;
}

}  // namespace fpmath::inline inputs
