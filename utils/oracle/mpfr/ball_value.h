// Correctly rounded values from Arb, for functions on which MPFR or MPC is slow at extreme
// arguments.
#pragma once

#include <functional>

#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle {

/// Rounds `base` plus the number that `enclose` encloses, as MPFR's functions do. `enclose` is
/// given the constant 1 at ever higher precisions. The sum must not be a dyadic number.
int round_enclosure(mpfr_ptr result, mpfr_rnd_t mode,
                    const std::function<Series(const Series& one)>& enclose, long base = 0);

/// `x`, exactly, as a constant like `one`.
[[nodiscard]] Series constant_of(mpfr_srcptr x, const Series& one);

}  // namespace fpmath::inline oracle
