// Power series of an expression.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/expression/enclosure.h"
#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle::expressions {

/// As `Function::series`. The precision rises until the constant term has that of `x`.
[[nodiscard]] Series expand(const Graph& graph, const Series& x, std::span<const Ball> others);

/// An expression of one argument on one side of a point, where 0/0 has been cancelled. For t
/// between 0 and `reach`, it is the sum of terms[k] t^k. The last term holds Lagrange's remainder,
/// so the sum's derivatives enclose those of the expression too.
struct OneSided {
  static constexpr slong order = 20;

  std::vector<Ball> terms;
  Bounds reach;

  /// Nothing if it is not smooth there. The conditions in the expression are those that hold from
  /// `nearest` to `reach`, which have one sign.
  [[nodiscard]] static std::optional<OneSided> at(const Graph& graph, const Ball& point,
                                                  const Ball& nearest, const Ball& reach);

  [[nodiscard]] bool covers(const Bounds& t) const;
  /// `t` has degree 1, and at most `order` terms.
  [[nodiscard]] Series operator()(const Series& t) const;
  /// Its head has the leading terms that are exact.
  [[nodiscard]] Enclosure over(const Bounds& t) const;
};

}  // namespace fpmath::inline oracle::expressions
