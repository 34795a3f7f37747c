#include "fpmath/utils/audit/plot/layout.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {
namespace {

/// An axis has between half this many columns and this many, unless it has fewer positions.
constexpr double curve_columns = 768;
constexpr double map_columns = 72;

/// The finite ones among some positions.
struct Extent {
  double low = infinite_error;
  double high = -infinite_error;
  bool whole = true;

  void add(double x) {
    if (!std::isfinite(x)) return;
    low = std::min(low, x);
    high = std::max(high, x);
    whole = whole && x == std::floor(x);
  }
  [[nodiscard]] bool is_empty() const { return low > high; }
  [[nodiscard]] double largest() const { return std::max(-low, high); }
};

/// The least power of two that is not below `x`, which is positive.
double power_from(double x) {
  const double power = std::ldexp(1.0, std::ilogb(x));
  return power < x ? 2 * power : power;
}

/// No column is narrower than `spacing`, so that none between two inputs stays empty.
PlotAxis axis_by_value(const Extent& extent, double spacing, double columns) {
  const double width = extent.high / columns - extent.low / columns;
  const double step = std::max({width, spacing, extent.largest() * 0x1p-53, 0x1p-1074});
  return {extent.low, extent.high, power_from(step), 0, extent.whole && spacing == 1};
}

PlotAxis axis_by_binade(const Extent& extent, double tiny, double least_step, double columns) {
  PlotAxis axis{extent.low, extent.high, 1, tiny};
  const double binades = axis.place(extent.high) - axis.place(extent.low);
  axis.step = power_from(std::max(binades / columns, least_step));
  return axis;
}

/// An axis by value would crowd most of a wide range's binades into one column. A range around zero
/// has very many, but up to 2^16 they are seldom what its user wants to see.
PlotAxis argument_axis(Type type, const Extent& extent, double columns) {
  if (extent.is_empty()) return {};
  const NumberLine line(type);
  const double largest = extent.largest();
  const double smallest = std::max({extent.low, -extent.high, 0.0});
  const bool is_wide = smallest > 0 && !type.is_integer()
                           ? largest > 256 * smallest
                           : largest > std::max(0x1p16, 256 * smallest) ||
                                 (!type.is_integer() && largest == line.value(line.finite().last));
  if (is_wide) {
    const double tiny = std::ldexp(1.0, std::ilogb(std::max(smallest, line.value(1))));
    return axis_by_binade(extent, tiny, power_of_two(1 - line.info().precision), columns);
  }
  if (type.is_integer()) return axis_by_value(extent, 1, columns);
  const Ordinal top = std::max<Ordinal>(line.round(largest), 1);
  return axis_by_value({extent.low, extent.high, false}, line.value(top) - line.value(top - 1),
                       columns);
}

Extent argument_extent(Type type, int argument, const std::vector<Range>& ranges,
                       const std::vector<Input>& list) {
  const NumberLine line(type);
  Extent extent;
  for (const Input& input : list) extent.add(type.approximate(input[argument]));
  if (ranges.empty()) return extent;
  for (const Stretch& stretch : ranges[argument].stretches) {
    if (const auto finite = overlap(stretch, line.finite())) {
      extent.add(line.value(finite->first));
      extent.add(line.value(finite->last));
    }
  }
  return extent;
}

/// One of a range's finite ends; or between them, any encoding or any value with equal chance.
Encoding sample_of(const NumberLine& line, const Range& range, Random& random) {
  const Stretch& whole = range.stretches[random.up_to(range.stretches.size() - 1)];
  const Stretch stretch = overlap(whole, line.finite()).value_or(whole);
  const std::uint64_t kind = random.up_to(15);
  if (kind < 2) return line.encoding(kind == 0 ? stretch.first : stretch.last);
  if (kind < 8) return line.encoding(stretch.at(random.wide_up_to(stretch.width())));
  const double share = 0x1p-64 * static_cast<double>(random.next());
  const double x = std::lerp(line.value(stretch.first), line.value(stretch.last), share);
  return line.encoding(std::clamp(line.round(x), stretch.first, stretch.last));
}

}  // namespace

PlotLayout::PlotLayout(const Operation& operation, const AuditRequest& request)
    : types_(operation.signature.arguments()) {
  const std::vector<Range> ranges =
      request.list_only ? std::vector<Range>{} : ranges_or_all(operation, request.ranges);
  if (!request.plot.by.empty()) {
    formula_.emplace(operation, request.plot.by);
    axes_.push_back(formula_axis(ranges, request.list));
    return;
  }
  const bool is_map = operation.arity() > 1;
  for (int k = 0; k < (is_map ? 2 : 1); ++k) {
    axes_.push_back(argument_axis(types_[k], argument_extent(types_[k], k, ranges, request.list),
                                  is_map ? map_columns : curve_columns));
  }
}

/// A sample of the inputs sets the scale. Any that lie beyond it still get a column.
PlotAxis PlotLayout::formula_axis(const std::vector<Range>& ranges,
                                  const std::vector<Input>& list) {
  constexpr int samples = 4096;
  Extent extent;
  const auto add = [&](const Input& input) {
    if (const auto found = positions(input, input[0])) extent.add(found->front().least);
  };
  std::ranges::for_each(list, add);
  Random random(1);
  for (int i = 0; !ranges.empty() && i < samples; ++i) {
    Input input{};
    for (std::size_t k = 0; k < types_.size(); ++k)
      input[k] = sample_of(NumberLine(types_[k]), ranges[k], random);
    add(input);
  }
  if (extent.is_empty()) return {};
  return axis_by_value(extent, extent.whole ? 1 : 0, curve_columns);
}

std::optional<PlotLayout::Positions> PlotLayout::positions(const Input& lowest, Encoding highest) {
  std::array<Interval, max_arguments> arguments{};
  for (std::size_t k = 0; k < types_.size(); ++k)
    arguments[k].low = arguments[k].high = types_[k].approximate(lowest[k]);
  Interval& x = arguments[0];
  if (highest != lowest[0]) {
    x.high = types_[0].approximate(highest);
    if (std::isnan(x.low) != std::isnan(x.high)) return std::nullopt;
    if (x.high < x.low) std::swap(x.low, x.high);
  }
  if (!formula_) return Positions{{{x.low, x.high}, {arguments[1].low, arguments[1].high}}};
  const std::optional<Interval> value = formula_->over(arguments);
  if (!value) return std::nullopt;
  // Adding 0 drops the sign of a zero.
  return Positions{{{value->low + 0.0, value->high + 0.0}}};
}

std::optional<PlotLayout::Cell> PlotLayout::cell(const Positions& positions) const {
  Cell cell{};
  for (std::size_t k = 0; k < axes_.size(); ++k) {
    const auto [least, greatest] = positions[k];
    cell[k] = axes_[k].column(least);
    if (least < greatest && axes_[k].column(greatest) != cell[k]) return std::nullopt;
  }
  return cell;
}

}  // namespace fpmath::inline audit
