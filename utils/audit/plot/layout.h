// Where a plot puts each input.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/audit/plot/plot.h"
#include "fpmath/utils/audit/plot/position_formula.h"

namespace fpmath::inline audit {

/// It depends on the operation and the request alone, so all libraries, ranks and runs agree on it.
/// Each thread needs its own copy.
class PlotLayout {
 public:
  using Positions = std::array<Extremes<double>, 2>;
  /// A column on each axis.
  using Cell = std::array<int, 2>;

  /// Throws `Error` for a mistake in `--plot-by`.
  PlotLayout(const Operation& operation, const AuditRequest& request);

  [[nodiscard]] const std::vector<PlotAxis>& axes() const { return axes_; }

  /// Bounds of the positions of inputs whose first arguments have encodings from that of `lowest`
  /// to `highest`, in one binade. A single input always has them.
  [[nodiscard]] std::optional<Positions> positions(const Input& lowest, Encoding highest);
  /// Nothing unless one cell holds them all.
  [[nodiscard]] std::optional<Cell> cell(const Positions& positions) const;

 private:
  [[nodiscard]] PlotAxis formula_axis(const std::vector<Range>& ranges,
                                      const std::vector<Input>& list);

  std::vector<Type> types_;
  std::optional<PositionFormula> formula_;
  std::vector<PlotAxis> axes_;
};

}  // namespace fpmath::inline audit
