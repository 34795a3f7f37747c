#include "fpmath/utils/audit/sweep/far_overflow.h"

#include <cmath>

#include "fpmath/utils/oracle/mpfr/exact.h"

namespace fpmath::inline audit {

std::optional<std::uint32_t> likely_largest_significand(const Operation& operation, Piece piece) {
  if (piece.count < 16) return std::nullopt;
  // In units of 2^-64, and modulo 1.
  const auto log_at = [&](std::uint32_t step) {
    Real value = guiding_value(operation, {piece.first + step}, 128);
    if (!mpfr_regular_p(value.get())) return std::uint64_t{0};
    mpfr_set_exp(value.get(), 1);
    mpfr_abs(value.get(), value.get(), MPFR_RNDN);
    mpfr_log2(value, value, MPFR_RNDD);
    mpfr_mul_2ui(value.get(), value.get(), 64, MPFR_RNDN);
    return static_cast<std::uint64_t>(mpfr_get_uj(value, MPFR_RNDD));
  };
  const std::uint64_t start = log_at(0);
  const std::uint64_t slope = log_at(1) - start;
  for (const std::uint32_t step : {piece.count / 3, piece.count - 1}) {
    const auto miss = static_cast<std::int64_t>(log_at(step) - start - step * slope);
    if (std::abs(static_cast<double>(miss)) > 0x1p24) return std::nullopt;
  }
  std::uint32_t best = 0;
  std::uint64_t most = start;
  for (std::uint32_t step = 1; step < piece.count; ++step) {
    if (start + step * slope <= most) continue;
    most = start + step * slope;
    best = step;
  }
  return piece.first + best;
}

}  // namespace fpmath::inline audit
