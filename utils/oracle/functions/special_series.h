// Series that Arb lacks, or has only for part of the domain. Each takes a series of degree 1.
#pragma once

#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle {

/// log |Γ(x)| and Γ(x), on both sides of 0.
[[nodiscard]] Series log_gamma(const Series& x);
[[nodiscard]] Series gamma(const Series& x);

/// The Bessel functions of an order from 0 up. At 0, J takes only the orders 0 and 1.
[[nodiscard]] Series bessel_j(int order, const Series& x);
[[nodiscard]] Series bessel_y(int order, const Series& x);

/// For t >= hankel_from, J + iY = modulus * exp(i (t - (2 order + 1) π/4 + π phase)), to within
/// `Oscillation::form_error`.
inline constexpr double hankel_from = 128;
[[nodiscard]] Series bessel_modulus(int order, const Series& t);
[[nodiscard]] Series bessel_phase(int order, const Series& t);

}  // namespace fpmath::inline oracle
