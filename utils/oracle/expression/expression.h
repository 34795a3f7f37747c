// A reference that the user writes. docs/internals/expressions.md has its syntax and its meaning.
#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "fpmath/utils/oracle/expression/expansion.h"

namespace fpmath::inline oracle {

class Expression {
 public:
  /// Throws `Error`, which names the column.
  Expression(std::string_view text, Type result) : graph_(expressions::parse(text, result)) {}

  [[nodiscard]] const expressions::Graph& graph() const { return graph_; }

  /// As an `Evaluator`. Throws `Undecidable` where no precision within reach settles the rounding.
  int round(mpfr_ptr result, const Call& call, mpfr_rnd_t mode) const;
  /// As `Function::series`.
  [[nodiscard]] Series series(const Series& x, std::span<const Ball> others) const;

  // The rest is for one argument.

  /// Each holds every value for an argument in `x`.
  [[nodiscard]] std::vector<expressions::Enclosure> enclosures(const expressions::Bounds& x,
                                                               expressions::ZeroSum zero_sum) const;
  /// The value at a NaN or an infinity, by IEEE 754 alone.
  [[nodiscard]] expressions::Enclosure at_special(double x, expressions::ZeroSum zero_sum) const;

 private:
  /// Null unless there is an expansion about 0 that covers `x`.
  [[nodiscard]] const expressions::OneSided* near_zero(const expressions::Bounds& x) const;
  [[nodiscard]] std::optional<Real> settled_value(bool negative,
                                                  expressions::ZeroSum zero_sum) const;

  expressions::Graph graph_;
  mutable std::once_flag expanded_;
  mutable std::array<std::optional<expressions::OneSided>, 2> beside_zero_;
};

}  // namespace fpmath::inline oracle
