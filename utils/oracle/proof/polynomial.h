#pragma once

#include <array>

#include "fpmath/math/fp/host_device.h"

namespace fpmath::inline oracle {

struct Polynomial {
  static constexpr int max_degree = 8;

  int degree = 0;
  /// Those above the degree are 0.
  std::array<double, max_degree + 1> coefficients{};

  [[nodiscard]] FPMATH_HOST_DEVICE double operator()(double u) const {
    double sum = coefficients[degree];
    for (int k = degree - 1; k >= 0; --k) sum = __builtin_fma(sum, u, coefficients[k]);
    return sum;
  }
};

}  // namespace fpmath::inline oracle
