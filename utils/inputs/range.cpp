#include "fpmath/utils/inputs/range.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/inputs/zones.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

/// Adds the ranges that the function's thresholds define.
void add_threshold_ranges(const Operation& operation, Stretch core, std::vector<Range>& ranges) {
  const NumberLine line(operation.format);
  const std::vector<ZoneStretch> zones = find_zones(operation);
  Range finite{"finite", {line.finite()}};
  Range underflow{"underflow", {}};
  Range overflow{"overflow", {}};
  Range gradual{"gradual", {}};

  Stretch& bounds = finite.stretches[0];
  for (const auto& [zone, inputs] : zones) {
    if (zone == Zone::subnormal) gradual.stretches.push_back(inputs);
    const bool below = inputs.last <= core.first;
    if (zone == Zone::normal || zone == Zone::subnormal || (!below && inputs.first < core.last)) {
      continue;
    }
    Ordinal inside = below ? inputs.last + 1 : inputs.first - 1;
    const double threshold = line.value(inside);
    if (zone != Zone::nan && std::abs(threshold) >= 1) {
      // The unit interval around the threshold, rounded outward.
      const double whole = below ? std::ceil(threshold) : std::floor(threshold);
      inside = line.round(whole);
      const Stretch unit =
          below ? Stretch{std::min(line.round(whole - 1, Rounding::down), inputs.last), inside}
                : Stretch{inside, std::max(line.round(whole + 1, Rounding::up), inputs.first)};
      std::vector<Stretch>& units = (zone == Zone::overflow ? overflow : underflow).stretches;
      if (units.empty() || units.back().last < unit.first) units.push_back(unit);
    }
    if (below) {
      bounds.first = std::max(bounds.first, inside);
    } else {
      bounds.last = std::min(bounds.last, inside);
    }
  }
  for (const Range& range : {finite, underflow, overflow, gradual}) {
    if (!range.stretches.empty()) ranges.push_back(range);
  }
}

Range parse_bounds(Type type, const std::string& text, std::size_t colon) {
  const auto parse = [&](const std::string& part) {
    if (!type.is_integer()) require_plain_number(part, type.format());
    std::optional<Real> number = parse_real(part);
    if (!number || mpfr_nan_p(number->get())) {
      throw Error("'{}' in the range '{}' is not a number", excerpt(part), excerpt(text));
    }
    return std::move(*number);
  };
  const Real low = parse(text.substr(0, colon));
  const Real high = parse(text.substr(colon + 1));
  if (mpfr_greater_p(low, high) != 0) {
    throw Error("the range '{}' is reversed; did you mean '{}:{}'?", excerpt(text),
                excerpt(text.substr(colon + 1)), excerpt(text.substr(0, colon)));
  }
  const NumberLine line(type);
  const Stretch stretch{line.round_end(low, Rounding::up), line.round_end(high, Rounding::down)};
  // An integer's ends may have saturated.
  if (stretch.first > stretch.last || mpfr_less_p(line.exact(stretch.last), low) != 0 ||
      mpfr_greater_p(line.exact(stretch.first), high) != 0) {
    throw Error("the range '{}' is empty: it holds no {} number", excerpt(text), type.name());
  }
  return without_inner_nan({text, {stretch}}, line);
}

Range parse_encoding_bounds(FormatId format, const std::string& text, std::size_t colon) {
  const NumberLine line(format);
  const Ordinal low =
      line.ordinal(parse_argument(text.substr(0, colon), format, Notation::encodings));
  const Ordinal high =
      line.ordinal(parse_argument(text.substr(colon + 1), format, Notation::encodings));
  // The bits of negative numbers grow as their values fall.
  if (low <= high || low < 0) return {text, {{std::min(low, high), std::max(low, high)}}};
  if (high >= 0) throw Error("the range '{}' is reversed", excerpt(text));
  if (low == 0) return {text, {{high, line.all().last}}};
  return {text, {{high, -1}, {low, line.all().last}}};
}

}  // namespace

bool Range::contains(Ordinal x) const {
  return std::ranges::any_of(stretches, [&](const Stretch& one) { return one.contains(x); });
}

Ordinal Range::at(UInt128 index) const {
  auto stretch = stretches.begin();
  for (; index > stretch->width(); ++stretch) index -= stretch->width() + 1;
  return stretch->at(index);
}

double Range::size() const {
  double count = 0;
  for (const Stretch& one : stretches) count += static_cast<double>(one.width()) + 1;
  return count;
}

Range without_inner_nan(const Range& range, const NumberLine& line) {
  if (line.info().has_minus_zero()) return range;
  Range numbers{range.name, {}};
  for (const Stretch& stretch : range.stretches) {
    for (const Stretch side : {Stretch{line.all().first, -2}, Stretch{0, line.all().last}}) {
      if (const auto part = overlap(stretch, side)) numbers.stretches.push_back(*part);
    }
  }
  return numbers;
}

Stretch domain_of(const Operation& operation, int argument) {
  const auto types = std::span(operation.signature.arguments());
  const std::size_t index = std::ranges::count_if(types.first(argument), &Type::is_integer);
  const NumberLine line(types[argument]);
  const std::vector<Interval>& limits = operation.function->integers;
  if (!line.type().is_integer() || index >= limits.size()) return line.all();
  return {line.round(limits[index].low), line.round(limits[index].high)};
}

std::vector<Range> ranges_or_all(const Operation& operation, std::vector<Range> ranges) {
  for (auto k = static_cast<int>(ranges.size()); k < operation.arity(); ++k) {
    ranges.push_back({"all", {domain_of(operation, k)}});
  }
  return ranges;
}

double size_of(std::span<const Range> ranges) {
  double size = 1;
  for (const Range& range : ranges) size *= range.size();
  return size;
}

std::vector<Range> named_ranges(const Operation& operation, int argument) {
  const NumberLine line(operation.argument_type(argument));
  if (line.type().is_integer()) {
    const Stretch all = domain_of(operation, argument);
    const Stretch core{std::max<Ordinal>(all.first, -10), std::min<Ordinal>(all.last, 10)};
    return {{"all", {all}}, {"core", {core}}, {"finite", {all}}};
  }
  const auto largest_subnormal = static_cast<Ordinal>(line.info().min_normal() - 1);
  const Interval bounds = operation.function->core;
  const Stretch core{line.round_end(Real(53, bounds.low), Rounding::up),
                     line.round_end(Real(53, bounds.high), Rounding::down)};
  std::vector<Range> ranges{{"all", {line.all()}},
                            {"subnormal", {{~largest_subnormal, ~1}, {1, largest_subnormal}}},
                            {"core", {core}}};
  if (operation.arity() == 1 && !operation.result_type().is_integer()) {
    add_threshold_ranges(operation, core, ranges);
  } else {
    ranges.push_back({"finite", {line.finite()}});
  }
  for (Range& range : std::span(ranges).subspan(1)) range = without_inner_nan(range, line);
  return ranges;
}

Range parse_range(const Operation& operation, const std::string& text, int argument,
                  Notation notation) {
  const Type type = operation.argument_type(argument);
  if (const std::size_t colon = text.find(':'); colon != std::string::npos) {
    if (notation == Notation::encodings && !type.is_integer())
      return parse_encoding_bounds(type.format(), text, colon);
    return parse_bounds(type, text, colon);
  }
  std::vector<std::string> names;
  for (const Range& range : named_ranges(operation, argument)) {
    if (range.name == lower_case(text)) return range;
    names.push_back(range.name);
  }
  if (parse_real(text) || parse_number(text, type) || may_be_encoding(text, type)) {
    const Ordinal value = NumberLine(type).ordinal(parse_argument(text, type, notation));
    return {text, {{value, value}}};
  }
  names.emplace_back("LO:HI");
  throw unknown_name("range", text, names);
}

std::string describe(const Range& range, Type type) {
  const NumberLine line(type);
  if (range.stretches.front() == line.all()) return "every encoding";
  const auto show = [&](Ordinal x) {
    const double value = line.value(x);
    const bool plain = std::abs(value) < 1e6 && std::floor(4 * value) == 4 * value;
    return plain ? fmt::format("{}", value) : type.text(line.encoding(x));
  };
  std::vector<std::string> parts;
  parts.reserve(range.stretches.size());
  for (const auto& [first, last] : range.stretches) {
    parts.push_back(fmt::format("[{}, {}]", show(first), show(last)));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string describe(std::span<const Range> ranges, const Operation& operation) {
  std::string text;
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    text += (k == 0 ? "" : " by ") + describe(ranges[k], operation.argument_type(k));
  }
  return text;
}

std::string name_of_row(std::span<const Range> ranges) {
  if (std::ranges::count(ranges, "all", &Range::name) == std::ssize(ranges)) return "all";
  std::string text;
  for (const Range& range : ranges) text += (text.empty() ? "" : ",") + range.name;
  return text;
}

}  // namespace fpmath::inline inputs
