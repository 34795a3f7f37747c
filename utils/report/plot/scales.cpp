#include "fpmath/utils/report/plot/scales.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "fpmath/utils/support/internal_error.h"

namespace fpmath::report {
namespace {

/// A tick's number, with a true minus sign.
std::string tick_number(double x, int digits = 6) {
  return fmt::format("{}{:.{}g}", x < 0 ? "−" : "", std::abs(x), digits);
}

std::string power_label(int exponent, bool is_negative) {
  if (exponent >= 0 && exponent < 7) return tick_number(std::ldexp(is_negative ? -1 : 1, exponent));
  return fmt::format(R"({}2<tspan dy="-5" font-size="9">{}</tspan>)", is_negative ? "−" : "",
                     tick_number(exponent));
}

}  // namespace

const StoredPlot& plot_of(const Accuracy& row) {
  FPMATH_ASSERT(row.plot.has_value());
  return *row.plot;
}

double position_of(const std::string& text) {
  return text.ends_with("nan") ? NAN : std::strtod(text.c_str(), nullptr);
}

double round_step(double x) {
  const double power = std::pow(10, std::floor(std::log10(x)));
  return power * (x <= power ? 1 : x <= 2 * power ? 2 : x <= 5 * power ? 5 : 10);
}

PositionScale::PositionScale(std::span<const Accuracy* const> rows, std::size_t axis, Slot pixels)
    : pixels_(pixels) {
  const StoredAxis& stored = plot_of(*rows.front()).axes[axis];
  axis_ = {stored.low.value, stored.high.value, stored.step, stored.tiny, stored.whole};
  positions_ = {axis_.low, axis_.high};
  last_ = std::min(axis_.column(axis_.high), PlotAxis::reach);
  // For each column that stands apart, whether it has a finite position.
  std::map<int, bool> outside;
  for (const Accuracy* row : rows) {
    for (const StoredColumn& one : plot_of(*row).columns) {
      const double from = position_of(one.from[axis]);
      const double to = position_of(one.to[axis]);
      const int column = axis_.column(from);
      if (std::abs(column) > PlotAxis::reach) {
        outside[column] |= std::isfinite(from) || std::isfinite(to);
        continue;
      }
      first_ = std::min(first_, column);
      last_ = std::max(last_, column);
      positions_ = {std::min(positions_.least, from), std::max(positions_.greatest, from)};
    }
  }
  const double unit = pixels.start < pixels.end ? 1 : -1;
  const auto set_apart = [&](int column, double& edge, double inward, std::string label) {
    if (!outside.contains(column)) return;
    const double middle = edge + 10 * inward;
    apart_.push_back({column, {middle - 4 * unit, middle + 4 * unit}, std::move(label)});
    edge += 28 * inward;
  };
  const auto has_numbers = [&](int column) { return outside.contains(column) && outside[column]; };
  set_apart(PlotAxis::not_a_number, pixels_.end, -unit, "NaN");
  set_apart(PlotAxis::above, pixels_.end, -unit, has_numbers(PlotAxis::above) ? "more" : "∞");
  set_apart(PlotAxis::below, pixels_.start, unit, has_numbers(PlotAxis::below) ? "less" : "−∞");
}

double PositionScale::pixel(double place) const {
  return std::lerp(pixels_.start, pixels_.end, (place - first_) / (last_ + 1 - first_));
}

Slot PositionScale::slot(const std::string& position) const {
  const int column = axis_.column(position_of(position));
  const auto apart = std::ranges::find(apart_, column, &Apart::column);
  return apart != apart_.end() ? apart->slot : Slot{pixel(column), pixel(column + 1)};
}

bool PositionScale::has_bars() const {
  return axis_.whole && axis_.step == 1 && std::abs(pixel(1) - pixel(0)) >= 5;
}

std::vector<Tick> PositionScale::ticks(bool is_upright) const {
  const double room = is_upright ? 30 : 54;
  std::vector<Tick> all = is_by_binade() ? binade_ticks(room) : value_ticks(is_upright);
  for (const Apart& apart : apart_) {
    std::erase_if(all, [&](const Tick& tick) {
      return std::abs(tick.pixel - apart.slot.middle()) < room / 2;
    });
  }
  for (const Apart& apart : apart_) all.push_back({apart.slot.middle(), apart.label});
  return all;
}

/// Round numbers, as close together as their labels allow.
std::vector<Tick> PositionScale::value_ticks(bool is_upright) const {
  constexpr int most_ticks = 64;
  const double column_pixels = std::abs(pixel(1) - pixel(0));
  const double low = positions_.least;
  // An integer stands in the middle of its column.
  const double shift = axis_.whole && axis_.step == 1 ? 0.5 : 0;
  const double least_room = is_upright ? 30 : shift != 0 ? 18 : 64;
  double step = round_step(std::max(least_room / column_pixels * axis_.step, 2 * shift));
  while (std::isnormal(step) && first_ < last_) {
    std::vector<Tick> found;
    std::size_t longest = 0;
    for (int i = -1; i < most_ticks; ++i) {
      const double x = (std::ceil(low / step) + i) * step;
      const double place = axis_.place(x) + shift;
      if (std::isnan(place) || place < first_ || place > last_ + 1) continue;
      const double decades =
          std::floor(std::log10(std::max(std::abs(x), step))) - std::floor(std::log10(step));
      const int digits = std::clamp(static_cast<int>(decades) + 1, 6, 17);
      found.push_back({pixel(place), tick_number(x, digits)});
      longest = std::max(longest, tick_number(std::abs(x), digits).size() + (x < 0 ? 1 : 0));
    }
    const double needed = 7 * static_cast<double>(longest) + 6;
    if (found.empty()) break;
    if (is_upright || step / axis_.step * column_pixels >= needed) return found;
    step = round_step(1.5 * step);
  }
  return {{pixel(first_ + 0.5), tick_number(low, 9)}};
}

/// Powers of two on each side, and zero between them.
std::vector<Tick> PositionScale::binade_ticks(double room) const {
  const double binade_pixels = std::abs(pixel(1) - pixel(0)) / axis_.step;
  int stride = 1;
  while (stride * binade_pixels < room && stride < 4096) stride *= 2;
  const bool has_zero = positions_.least <= 0 && positions_.greatest >= 0;
  const double zero = pixel(axis_.place(0.0));
  std::vector<Tick> found;
  if (has_zero) found.push_back({zero, "0"});
  for (int exponent = -1074 / stride * stride; exponent < 1024; exponent += stride) {
    for (const bool is_negative : {true, false}) {
      const double x = std::ldexp(is_negative ? -1 : 1, exponent);
      if (x < positions_.least || x > positions_.greatest || std::abs(x) < axis_.tiny) continue;
      const double at = pixel(axis_.place(x));
      if (!has_zero || std::abs(at - zero) >= 0.6 * room)
        found.push_back({at, power_label(exponent, is_negative)});
    }
  }
  return found;
}

ErrorScale::ErrorScale(std::span<const Accuracy* const> rows, double limit, double top,
                       double bottom)
    : largest_(std::max(limit, 0.5)), top_(top) {
  // The usual error is the median over the columns, of the row where that is least.
  double usual = infinite_error;
  for (const Accuracy* row : rows) {
    std::vector<double> sizes;
    for (const StoredColumn& column : plot_of(*row).columns) {
      double size = 0;
      for (const double error : {column.min_ulp.value, column.max_ulp.value}) {
        has_infinity_ = has_infinity_ || std::isinf(error);
        if (std::isfinite(error)) size = std::max(size, std::abs(error));
      }
      sizes.push_back(size);
    }
    if (sizes.empty()) continue;
    std::ranges::sort(sizes);
    // Only the row has MPFR's figure for an unranked error.
    largest_ = std::max({largest_, sizes.back(), std::isinf(row->max_ulp) ? 0 : row->max_ulp});
    usual = std::min(usual, std::max(sizes[sizes.size() / 2], 0.5));
  }
  if (largest_ > 100 * usual) knee_ = std::pow(10, std::ceil(std::log10(usual)));
  if (has_infinity_) top += 24;
  zero_ = (top + bottom) / 2;
  height_ = (bottom - top) / 2 - 19;
}

double ErrorScale::pixel(double error) const {
  constexpr double linear_share = 0.3;
  if (std::isinf(error)) return top_ + 18;
  if (is_linear()) return zero_ - error / largest_ * height_;
  const double size = std::abs(error) / knee_;
  const double share =
      size <= 1 ? linear_share * size
                : std::lerp(linear_share, 1.0, std::log(size) / std::log(largest_ / knee_));
  return zero_ - std::copysign(share, error) * height_;
}

std::vector<Tick> ErrorScale::ticks() const {
  std::vector<Tick> found{{zero_, "0"}};
  if (has_infinity_) found.push_back({pixel(infinite_error), "∞"});
  const double step = round_step(largest_ / 5);
  const double decades = is_linear() ? 0 : std::ceil(std::log10(largest_ / knee_) / 4);
  for (int i = 0; i < 5; ++i) {
    const double size = is_linear() ? (i + 1) * step : knee_ * std::pow(10, i * decades);
    if (!std::isfinite(size) || zero_ - pixel(size) > height_ + 8) break;
    for (const double error : {size, -size}) found.push_back({pixel(error), tick_number(error, 5)});
  }
  return found;
}

}  // namespace fpmath::report
