// A function of its first argument, as the search for hard cases sees it.
#pragma once

#include <optional>
#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline oracle {
struct Oscillation;
}  // namespace fpmath::inline oracle

namespace fpmath::inline hard {

class Curve {
 public:
  /// The other arguments stay as in `fixed`. Throws `Error` unless `is_smooth(operation)`.
  explicit Curve(const Operation& operation, const Input& fixed = {});

  [[nodiscard]] static bool is_smooth(const Operation& operation);

  [[nodiscard]] const Operation& operation() const { return operation_; }
  [[nodiscard]] const NumberLine& line() const { return line_; }
  [[nodiscard]] const FormatLayout& result_format() const { return result_; }
  [[nodiscard]] Input input(Ordinal x) const;

  /// The numbers of the binade of `x` are 2^`spacing` apart.
  [[nodiscard]] int spacing(Ordinal x) const;
  /// Rounded to odd, or nothing where an expression is undecidable.
  [[nodiscard]] std::optional<Real> value(Ordinal x, mpfr_prec_t precision) const;
  /// Whether it is known that the values at two inputs of one binade bound those between.
  [[nodiscard]] bool is_monotone(Ordinal first, Ordinal last) const;

  /// The finite numbers of `stretches`, cut at every power of two, around zero, and where the
  /// results become subnormal, zero, infinite or NaN.
  [[nodiscard]] std::vector<Stretch> strata(const std::vector<Stretch>& stretches) const;

 private:
  Operation operation_;
  Input fixed_;
  NumberLine line_;
  FormatLayout result_;
};

}  // namespace fpmath::inline hard
