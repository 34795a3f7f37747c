#pragma once

#include <memory>
#include <optional>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline oracle {

class Expression;

/// What can be proved of the graph of a function of one argument.
class Outline {
 public:
  explicit Outline(std::shared_ptr<const Expression> expression)
      : expression_(std::move(expression)) {}
  /// Nothing unless the function is an expression, or may be called in one.
  [[nodiscard]] static std::optional<Outline> of(const Operation& operation);

  /// 1 if the function is even, -1 if it is odd, and 0 if neither is known.
  [[nodiscard]] int parity() const;
  /// 1 if it never falls from `low` to `high`, -1 if it never rises, and 0 if neither is known.
  [[nodiscard]] int direction(const Real& low, const Real& high) const;
  /// A lower and an upper bound of its values at the type's finite numbers. Both are infinite if
  /// the function could not be bounded somewhere.
  [[nodiscard]] std::pair<Real, Real> range(Type argument) const;

 private:
  std::shared_ptr<const Expression> expression_;
};

}  // namespace fpmath::inline oracle
