// The polynomial of a `LocalModel` for results that have more bits than a double: pairs, and
// integers of up to 64 bits.
#pragma once

#include <optional>

#include "fpmath/utils/oracle/proof/local_polynomial.h"
#include "fpmath/utils/oracle/proof/taylor_model.h"
#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline oracle {

/// The model in ULPs of `result`, as `base` plus a polynomial, but for `centre` and `spacing`.
/// There is none unless all its values have one ULP, and `margin` is at most `stand_in_tolerance`.
[[nodiscard]] std::optional<LocalPolynomial> fine_polynomial(const TaylorModel& model, Type result);

/// The result `first + second` minus `base + rest`, in ULPs, where `rest` is the polynomial's `at`.
/// The product of the two `scales`, each a power of two, turns a result into ULPs. The figure is
/// within `margin`, and 2^-51 of itself, of the result minus the exact value; or it is not finite.
[[nodiscard]] FPMATH_LANE double fine_difference(double first, double second, DoublePair scales,
                                                 double base, DoublePair rest) {
  const DoublePair result = DoublePair::sum(first, second);
  const DoublePair a = DoublePair::sum(result.high * scales.high * scales.low, -base);
  const DoublePair b = DoublePair::sum(a.high, -rest.high);
  const DoublePair c = DoublePair::sum(b.high, result.low * scales.high * scales.low);
  return c.high + ((a.low + b.low) + (c.low - rest.low));
}

}  // namespace fpmath::inline oracle
