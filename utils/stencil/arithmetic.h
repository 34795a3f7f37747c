#pragma once

#include <optional>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/oracle/types/real.h"

namespace fpmath::stencil {

/// A floating-point unit made of MPFR, which rounds to nearest.
class Arithmetic {
 public:
  /// Such as `mpfr_add`.
  using Operation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  /// binary32 in this denormal mode; with none, 256 bits and no underflow or overflow.
  explicit Arithmetic(std::optional<Denormals> mode) : mode_(mode) {}

  /// `x`, exactly, in this unit's precision.
  [[nodiscard]] Real number(float x = 0) const { return {mode_ ? 24 : 256, x}; }

  /// All three must come from `number`, and may be the same object.
  void apply(Operation operation, Real& result, const Real& a, const Real& b);

  /// Whether `x` is not zero, and smaller than the least normal binary32 number.
  [[nodiscard]] static bool is_tiny(const Real& x);

 private:
  [[nodiscard]] mpfr_srcptr operand(const Real& x) const;

  std::optional<Denormals> mode_;
  Real rounded_ = number();
  Real wide_{64};
  Real plus_zero_ = number(0.0F);
  Real minus_zero_ = number(-0.0F);
};

}  // namespace fpmath::stencil
