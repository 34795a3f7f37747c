#include "fpmath/utils/inputs/traps.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/inputs/ties.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/sort_unique.h"

namespace fpmath::inline inputs {
namespace {

/// A reduction divides by one of these, or by a table's size times one, and converts the quotient.
/// A band of wrong results lies to one side of a power of two, with any relative width.
std::vector<Ordinal> conversion_limits(const NumberLine& line, bool few) {
  using namespace std::numbers;
  std::vector<Ordinal> points;
  for (int power = 7; power <= 64; ++power) {
    const bool integer_width = power % 32 == 0 || power % 32 == 31 || power == 15 || power == 16;
    if (few && !integer_width) continue;
    for (const double unit : {1.0, ln2, ln2 / ln10, pi, sqrt2}) {
      const Ordinal centre = line.round(std::ldexp(unit, power));
      for (int bit = line.info().precision - 4; bit >= 0; bit -= integer_width && !few ? 2 : 7) {
        points.push_back(centre - (Ordinal{1} << bit));
        points.push_back(centre + (Ordinal{1} << bit));
      }
    }
  }
  return points;
}

std::vector<Ordinal> short_numbers(const NumberLine& line) {
  std::vector<Ordinal> points;
  for (int k = 1; k <= 1100; ++k) {
    for (const double x : {1.0 * k, k + 0.5, 1.0 * k * k, 1.0 * k * k * k, k / 1024.0})
      points.push_back(line.round(x));
  }
  double power_of_ten = 1;
  for (int k = 1; k <= 64; ++k) {
    for (const double x : {std::ldexp(1, k) - 1, std::ldexp(1, k) + 1, 1 - std::ldexp(1, -k),
                           (power_of_ten *= 10) - 1})
      points.push_back(line.round(x));
  }
  return points;
}

/// Both sides of each power of two to which only the neighbours of 1 can be raised without leaving
/// the format. An implementation that takes a short cut there must know just which those are.
std::vector<Ordinal> huge_exponents(const NumberLine& line) {
  std::vector<Ordinal> points;
  const int least = line.info().precision;
  for (int power = least; power <= least + std::ilogb(line.info().emax); ++power) {
    const Ordinal centre = line.round(std::ldexp(1, power));
    points.insert(points.end(), {centre - 1, centre + 1, ~(centre - 1), ~(centre + 1)});
  }
  return points;
}

std::vector<Input> sorted_without_repeats(std::vector<Input> inputs) {
  sort_unique(inputs);
  return inputs;
}

}  // namespace

std::vector<Input> traps(const Operation& operation) {
  if (operation.function->is_conversion || operation.type.is_integer())
    return sorted_without_repeats(ties_at_every_scale(operation));
  const NumberLine line(operation.argument_type());
  if (line.type().is_integer() || operation.arity() > 2 ||
      operation.function->rules == CRules::complex ||
      std::ranges::count(operation.signature.arguments(), line.type()) != operation.arity()) {
    return {};
  }
  std::vector<Input> inputs;
  const auto add = [&](Ordinal x, Ordinal y) {
    if (line.finite().contains(x) && line.finite().contains(y))
      inputs.push_back({line.encoding(x), operation.arity() == 2 ? line.encoding(y) : 0});
  };
  if (operation.arity() == 1) {
    for (const auto& points : {conversion_limits(line, false), short_numbers(line)}) {
      for (const Ordinal x : points) add(x, 0), add(~x, 0);
    }
  } else {
    // These bases turn the units of `conversion_limits` into a result's exponent.
    for (const Ordinal y : conversion_limits(line, true)) {
      for (const double base : {2.0, std::numbers::e, 10.0, -1.0}) {
        for (const Ordinal large : {y, ~y}) add(line.round(base), large);
      }
      add(y, line.round(3.0));
    }
    const Ordinal one = line.round(1.0);
    for (const Ordinal y : huge_exponents(line)) {
      for (int steps = -32; steps <= 32; ++steps) add(one + steps, y);
    }
    for (int x = -16; x <= 64; ++x) {
      for (int y = -16; y <= 64; ++y) add(line.round(x), line.round(y));
      for (int quarters = -12; quarters <= 12; ++quarters) {
        for (const double root : {1.0 * x * x, x / 8.0})
          add(line.round(root), line.round(quarters / 4.0));
      }
    }
  }
  return sorted_without_repeats(std::move(inputs));
}

}  // namespace fpmath::inline inputs
