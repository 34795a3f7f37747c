// The fast filter in front of MPFR for binary64 and for two arguments: a proved polynomial near
// one input, evaluated in pairs of doubles. docs/internals/oracle.md derives its bound.
#pragma once

#include <optional>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/local_polynomial.h"

namespace fpmath::inline oracle {

class LocalModel {
 public:
  /// No reference is further than this many ULPs from the exact value, but see `LocalPolynomial`.
  static constexpr double tolerance = LocalPolynomial::tolerance;

  /// A model for first arguments up to 2^`wanted_reach` steps from that of `centre`, or fewer.
  /// There is none where the function is not smooth, overflows, or changes too fast, or for a
  /// format wider than binary64. If the operation `is_judged_by_distance`, the polynomial is a
  /// `fine_polynomial`.
  [[nodiscard]] static std::optional<LocalModel> around(const Operation& operation,
                                                        const Input& centre, int wanted_reach);

  /// The model holds from this many steps below the centre to as many above, all in one binade.
  /// Those of an integer argument may pass zero or the end of its type, and are not to be used
  /// there.
  [[nodiscard]] std::int64_t reach() const { return std::int64_t{1} << reach_; }

  [[nodiscard]] const LocalPolynomial& polynomial() const { return polynomial_; }

 private:
  LocalModel() = default;

  /// `around` for an operation that `is_judged_by_distance`.
  [[nodiscard]] bool fit_finely(const Operation& operation, const Input& centre, int spacing);

  LocalPolynomial polynomial_;
  int reach_ = 0;
};

}  // namespace fpmath::inline oracle
