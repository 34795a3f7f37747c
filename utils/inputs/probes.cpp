#include "fpmath/utils/inputs/probes.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/inputs/landmarks.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/inputs/zones.h"
#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline inputs {
namespace {

/// The values of one argument that are combined with those of the others. The more arguments there
/// are, the fewer each gets.
std::vector<Encoding> special_arguments(const Operation& operation, int argument) {
  const NumberLine line(operation.argument_type(argument));
  std::vector<Ordinal> points;
  if (line.type().is_integer()) {
    const Stretch domain = domain_of(operation, argument);
    const FormatLayout format = layout_of(operation.format);
    const int span = format.emax - format.emin + format.precision;
    for (const Ordinal n : std::initializer_list<Ordinal>{
             0, 1, 2, 3, 4, 8, 32, 64, 65, format.precision, format.emax, span, span + 1,
             Ordinal{1} << 31, Ordinal{1} << 32, domain.last, domain.first}) {
      for (const Ordinal signed_n : {n, -n}) {
        if (domain.contains(signed_n)) points.push_back(signed_n);
      }
    }
  } else {
    points = special_values(line);
    if (std::ranges::count(operation.signature.arguments(), line.type()) > 2) {
      std::erase_if(points, [&](Ordinal x) {
        const Ordinal size = std::max(x, ~x);
        const bool extreme = operation.arity() == 3 && (size == 1 || size == line.finite().last);
        return size != 0 && size <= line.finite().last && !extreme && size != line.round(1.0) &&
               size != line.round(1.5);
      });
    }
  }
  std::vector<Encoding> encodings(points.size());
  std::ranges::transform(points, encodings.begin(), [&](Ordinal x) { return line.encoding(x); });
  return encodings;
}

class Collector {
 public:
  explicit Collector(const Operation& operation) : operation_(operation), line_(operation.format) {
    for (int k = 0; k < operation.arity(); ++k)
      specials_.push_back(special_arguments(operation, k));
  }

  void add_edge_cases() {
    add_combinations(0, {});
    if (!is_of_numbers()) return;
    if (operation_.arity() == 2) {
      add_multiples();
    } else {
      for (int quarters = -48; quarters <= 48; ++quarters)
        add_around(line_.round(quarters / 4.0), 1);
    }
    for_each_threshold([&](Ordinal last, int argument, const Input& fixed) {
      add_around(last, 2, argument, fixed);
      // A library may handle the first inputs past a threshold apart from those far beyond it.
      for (int bit = line_.info().precision - 12; bit < line_.info().precision; bit += 2) {
        if (bit > 0) add_at_distance(last, Ordinal{1} << bit, argument, fixed);
      }
    });
  }

  void add_surroundings() {
    if (!operation_.function->series) {
      for (const Input& input : aimed_inputs(operation_, aimed_count(operation_), 0))
        inputs_.insert(input);
    }
    if (!is_of_numbers()) return;
    const auto add_scales = [&](Ordinal centre, int argument, const Input& fixed) {
      add_around(centre, 3, argument, fixed);
      for (int bit = 2; bit < line_.info().precision; bit += operation_.arity()) {
        add_at_distance(centre, Ordinal{1} << bit, argument, fixed);
      }
    };
    for_each_threshold(add_scales);
    if (operation_.arity() == 2) return;
    for (const Ordinal x : sign_changes(operation_)) add_scales(x, 0, {});
    for (const Ordinal x : exact_cases(line_)) add_around(x, 1);
    if (operation_.function->oscillation.radians) {
      for (const Ordinal x : near_multiples_of_half_pi(line_)) add_around(x, 0);
    }
  }

  [[nodiscard]] std::vector<Input> inputs() const { return {inputs_.begin(), inputs_.end()}; }

 private:
  /// Whether it takes one or two numbers of its own format.
  [[nodiscard]] bool is_of_numbers() const {
    return operation_.arity() <= 2 &&
           std::ranges::count(operation_.signature.arguments(), line_.type()) == operation_.arity();
  }

  void add_combinations(int argument, Input input) {
    if (argument == operation_.arity()) {
      inputs_.insert(input);
      return;
    }
    for (const Encoding x : specials_[argument]) {
      input.at(argument) = x;
      add_combinations(argument + 1, input);
    }
  }

  void add_at_distance(Ordinal centre, Ordinal distance, int argument, Input input) {
    for (const Ordinal x : {centre - distance, centre + distance}) {
      if (!line_.finite().contains(x)) continue;
      input.at(argument) = line_.encoding(x);
      inputs_.insert(input);
    }
  }

  void add_around(Ordinal centre, int steps, int argument = 0, const Input& fixed = {}) {
    for (int distance = 0; distance <= steps; ++distance)
      add_at_distance(centre, distance, argument, fixed);
  }

  /// Calls `visit(last input of a zone, argument, the other argument)`.
  template <typename Visitor>
  void for_each_threshold(const Visitor& visit) {
    const double large = line_.value(line_.finite().last) / 1.25;
    std::vector others{0.3, 0.99, 1.01, 2.0, -3.0, 10.5, large, 1 / large};
    if (operation_.arity() == 1) others = {0};
    // MPC is slow.
    if (operation_.function->rules == CRules::complex) others = {0.99};
    for (int argument = 0; argument < operation_.arity(); ++argument) {
      for (const double other : others) {
        const Encoding bits = line_.encoding(line_.round(other));
        const Input fixed{bits, bits};
        for (const ZoneStretch& zone : find_zones(operation_, argument, fixed)) {
          visit(zone.inputs.last, argument, fixed);
        }
      }
    }
  }

  /// Where quotients, remainders, powers and hypotenuses are exact or are ties.
  void add_multiples() {
    const double unit = std::ldexp(1, -line_.info().precision);
    for (const double y : {1.0, 3.0, 0.375, -4.0, 12.0, unit, 12 * line_.value(1)}) {
      for (const double factor :
           {0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0, 5.0 / 12, 1 / (2 * unit) - 1}) {
        for (const double x : {factor * y, -factor * y}) {
          add_around(line_.round(x), 1, 0, {0, line_.encoding(line_.round(y))});
        }
      }
    }
  }

  const Operation& operation_;
  NumberLine line_;
  std::vector<std::vector<Encoding>> specials_;
  std::set<Input> inputs_;
};

}  // namespace

std::vector<Input> edge_cases(const Operation& operation) {
  Collector collector(operation);
  collector.add_edge_cases();
  return collector.inputs();
}

std::vector<Input> probes(const Operation& operation) {
  Collector collector(operation);
  collector.add_edge_cases();
  collector.add_surroundings();
  return collector.inputs();
}

}  // namespace fpmath::inline inputs
