// The fast filter in front of MPFR for binary64 and for two arguments: a proved polynomial near
// one input, evaluated in pairs of doubles. docs/oracle.md derives its bound.
#pragma once

#include <optional>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/local_polynomial.h"

namespace fpmath::inline oracle {

class LocalModel {
 public:
  /// No reference is further than this many ULPs from the exact value.
  static constexpr double tolerance = LocalPolynomial::tolerance;

  /// A model for first arguments up to 2^`wanted_reach` steps from that of `centre`, or fewer.
  /// There is none where the function is not smooth, overflows, or changes too fast, or for a
  /// format wider than binary64.
  [[nodiscard]] static std::optional<LocalModel> around(const Operation& operation,
                                                        const Input& centre, int wanted_reach);

  /// The model holds from this many steps below the centre to as many above, all in one binade.
  [[nodiscard]] std::int64_t reach() const { return std::int64_t{1} << reach_; }

  [[nodiscard]] const LocalPolynomial& polynomial() const { return polynomial_; }

 private:
  LocalModel() = default;

  LocalPolynomial polynomial_;
  int reach_ = 0;
};

}  // namespace fpmath::inline oracle
