// `audit --plot`: the least and the greatest signed error, for each column of a picture.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "fpmath/utils/verdict/error_sink.h"

namespace fpmath::inline audit {

/// Cuts a line into columns of one width. An input's *position* on the line is an argument, or the
/// value of `--plot-by`.
struct PlotAxis {
  /// The columns for positions that are infinite or far outside the axis, and for NaNs.
  static constexpr int below = -(1 << 20);
  static constexpr int above = 1 << 20;
  static constexpr int not_a_number = above + 1;
  /// A position gets a column of its own if that is at most so many from column 0.
  static constexpr int reach = 2048;

  /// The finite positions that are expected. `low` is in column 0.
  double low = 0;
  double high = 0;
  /// A column's width, which is a power of two. It counts binades if `tiny` is set.
  double step = 1;
  /// For an axis by binade: the power of two that it starts from, on each side of zero.
  double tiny = 0;
  /// Whether the expected positions are integers.
  bool whole = false;

  [[nodiscard]] bool is_by_binade() const { return tiny != 0; }
  /// How many columns `position`, which is finite, lies from the start of column 0.
  [[nodiscard]] double place(double position) const;
  /// It never falls as the position rises.
  [[nodiscard]] int column(double position) const;

  friend bool operator==(const PlotAxis&, const PlotAxis&) = default;
};

/// The inputs of one column, or of one cell of a map.
struct PlotColumn {
  /// On each axis, bounds of their positions.
  std::array<Extremes<double>, 2> positions{};
  Extremes<double> errors{};
  std::uint64_t inputs = 0;
};

struct Plot {
  /// The expression that gives the positions; empty if the arguments do.
  std::string by{};
  /// One, or two for a map.
  std::vector<PlotAxis> axes{};
  /// Those that have inputs, in order.
  std::vector<PlotColumn> columns{};
  /// The position of the row's worst input on each axis.
  std::vector<double> worst{};
  /// Whether some errors are `Tally::unranked`, and so may be up to twice as large.
  bool has_unranked = false;
};

}  // namespace fpmath::inline audit
