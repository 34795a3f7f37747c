// The fast filter in front of MPFR for results that are wider than binary64: a proved polynomial
// over consecutive inputs, evaluated in integers. wide_model.cpp derives its bound.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/types/reference.h"

namespace fpmath::inline oracle {

class WideModel {
 public:
  /// A model for `count` inputs, whose first arguments follow that of `first` within one binade.
  /// There is none unless the function is smooth there, and its values have one sign and one ULP.
  /// Nor is there one where they hug a rounding boundary, as those of sin do near 0.
  [[nodiscard]] static std::optional<WideModel> over(const Operation& operation, const Input& first,
                                                     std::uint32_t count);

  /// The value at input number `i`, within `stand_in_tolerance`, if it is sure to round as the
  /// exact value does. F is the result's format.
  template <Format F>
  [[nodiscard]] std::optional<Reference<F>> reference(std::uint32_t i) const {
    const std::int64_t position = (std::int64_t{i} - centre_) * step_;
    Int128 sum = 0;
    for (const Int128 term : terms_) sum = (sum * position >> position_bits) + term;
    const Int128 halves = (sum + half_ulp / 2) >> (unit_bits - 1);
    const auto rest = static_cast<std::int64_t>(sum - halves * half_ulp);
    if (rest >= -margin_ && rest <= margin_) return std::nullopt;
    return Reference<F>{.negative = negative_,
                        .exponent = exponent_,
                        .halves = base_ + halves,
                        .offset = static_cast<double>(rest) * power_of_two(-unit_bits)};
  }

 private:
  /// A *unit* is 2^-unit_bits ULP.
  static constexpr int unit_bits = 32;
  static constexpr std::int64_t half_ulp = std::int64_t{1} << (unit_bits - 1);
  /// Positions from -1 to 1 are whole multiples of 2^-position_bits.
  static constexpr int position_bits = 31;

  WideModel() = default;

  /// The absolute value is `base_` half ULPs, plus a polynomial in units, from the highest degree.
  Int128 base_ = 0;
  std::vector<Int128> terms_;
  /// In units, it bounds the distance from that sum to the exact value.
  std::int64_t margin_ = 0;
  /// The input at position 0, and what each next input adds to the position.
  std::int64_t centre_ = 0;
  std::int64_t step_ = 0;
  /// Of the ULP.
  int exponent_ = 0;
  bool negative_ = false;
};

}  // namespace fpmath::inline oracle
