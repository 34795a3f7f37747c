// `--plot-by`: an expression of the arguments, computed in binary64.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline audit {

/// It takes intervals, so that one evaluation can place a whole batch of inputs. Rounding to
/// nearest never reverses an order. So each step, done on the ends of its operands' intervals,
/// bounds what it gives for the numbers between, with no rounding outward. An interval of one
/// number, which may be a NaN, gives one number.
class PositionFormula {
 public:
  /// Throws `Error` for a mistake in `text`, and if it names an argument that there is not.
  PositionFormula(const Operation& operation, const std::string& text);
  /// Throws as the constructor does.
  static void check(const Operation& operation, const std::string& text) {
    const PositionFormula parsed(operation, text);
  }

  /// Bounds of its values for arguments in the intervals. Nothing if there are none, as where only
  /// some of the values are NaNs. One thread at a time may call it.
  [[nodiscard]] std::optional<Interval> over(std::span<const Interval> arguments);

  /// One node of the expression.
  struct Step;
  PositionFormula(const PositionFormula& other);
  PositionFormula& operator=(const PositionFormula&) = delete;
  ~PositionFormula();

 private:
  /// Each comes after its operands, and the last is the whole.
  std::vector<Step> steps_;
};

}  // namespace fpmath::inline audit
