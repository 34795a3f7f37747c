// From a plot's positions and errors to the pixels of a picture, with the marks on its axes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/audit/plot/plot.h"
#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// For a row that has one.
[[nodiscard]] const StoredPlot& plot_of(const Accuracy& row);

/// The value of a stored position.
[[nodiscard]] double position_of(const std::string& text);

/// The least of 1, 2 and 5 times a power of ten that is not below `x`, which is positive.
[[nodiscard]] double round_step(double x);

struct Tick {
  double pixel;
  /// SVG markup.
  std::string label;
};

/// The pixels of one column.
struct Slot {
  double start;
  double end;

  [[nodiscard]] double middle() const { return (start + end) / 2; }
};

/// One axis of some plots. The columns for infinities, NaNs and outliers stand apart, at its ends.
class PositionScale {
 public:
  /// Axis number `axis` of the rows, which all have the same. It runs from `pixels.start`.
  PositionScale(std::span<const Accuracy* const> rows, std::size_t axis, Slot pixels);

  [[nodiscard]] Slot slot(const std::string& position) const;
  /// Whether each column is one integer, and wide enough to stand alone.
  [[nodiscard]] bool has_bars() const;
  [[nodiscard]] bool is_by_binade() const { return axis_.is_by_binade(); }
  /// `is_upright` says that the labels stand one above the other.
  [[nodiscard]] std::vector<Tick> ticks(bool is_upright) const;

 private:
  struct Apart {
    int column;
    Slot slot;
    std::string label;
  };

  [[nodiscard]] double pixel(double place) const;
  [[nodiscard]] std::vector<Tick> value_ticks(bool is_upright) const;
  [[nodiscard]] std::vector<Tick> binade_ticks(double room) const;

  PlotAxis axis_;
  /// The columns that lie side by side, the positions in them, and their pixels.
  int first_ = 0;
  int last_ = 0;
  Extremes<double> positions_;
  Slot pixels_;
  std::vector<Apart> apart_;
};

/// The axis of errors. It is linear, unless a few errors would then flatten all the others: in that
/// case it is logarithmic beyond the usual ones. Infinite errors stand apart, at the top.
class ErrorScale {
 public:
  /// It reaches at least to `limit`, which is finite.
  ErrorScale(std::span<const Accuracy* const> rows, double limit, double top, double bottom);

  [[nodiscard]] double pixel(double error) const;
  [[nodiscard]] bool is_linear() const { return knee_ == 0; }
  [[nodiscard]] std::vector<Tick> ticks() const;

 private:
  double largest_;
  /// Where it turns logarithmic; 0 if it does not.
  double knee_ = 0;
  bool has_infinity_ = false;
  double top_;
  double zero_;
  /// The pixels from 0 to `largest_`.
  double height_;
};

}  // namespace fpmath::report
