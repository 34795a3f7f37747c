#include "fpmath/utils/verdict/stand_ins.h"

#include <algorithm>
#include <cmath>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/proof/enclose.h"
#include "fpmath/utils/support/internal_error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/verdict/stand_ins.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline verdict::HWY_NAMESPACE {

template <typename Bits>
HWY_INLINE void count_up(Bits* inputs, Bits first, std::size_t count) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) inputs[i] = first + static_cast<Bits>(i);
}

/// One double for a positive pair that is within `margin` of the exact value. If the low part is
/// within that too, the high one is within twice as much. Otherwise the exact value lies between
/// the high part and its neighbour, and the odd one of those two is on its side of every boundary.
HWY_INLINE double without_low(DoublePair value, double margin) {
  const std::uint64_t bits = FPBits(value.high).bits();
  const auto below = static_cast<std::uint64_t>(value.low < -margin);
  const auto above = static_cast<std::uint64_t>(value.low > margin);
  return FPBits<double>::from_bits((bits - below) | below | above).value();
}

/// `LocalPolynomial::at`, one term at a time over all inputs, so that no step waits for another.
template <typename Lane>
HWY_INLINE void evaluate_in_lanes(const LocalPolynomial polynomial, StandIns<Lane>& stand_ins) {
  constexpr bool are_pairs = StandIns<Lane>::are_pairs;
  HWY_ALIGN double position[stand_ins_at_once];
  HWY_ALIGN double own_low[are_pairs ? 1 : stand_ins_at_once];
  const std::size_t count = stand_ins.count;
  const auto* const HWY_RESTRICT inputs = stand_ins.inputs.data();
  double* const HWY_RESTRICT high = stand_ins.high.data();
  double* const HWY_RESTRICT low = are_pairs ? stand_ins.low.data() : own_low;
  // A single stand-in has the value's own scale.
  const double factor =
      std::ldexp(polynomial.negative ? -1 : 1, are_pairs ? 0 : polynomial.exponent);

  const auto step = [&](std::size_t i, DoublePair term) __attribute__((always_inline)) {
    const DoublePair value = DoublePair{high[i], low[i]}.step(position[i], term);
    high[i] = value.high, low[i] = value.low;
  };
  const auto finish = [&](std::size_t i) __attribute__((always_inline)) {
    const DoublePair value = DoublePair::sum(high[i], low[i]);
    high[i] = (are_pairs ? value.high : without_low(value, polynomial.margin)) * factor;
    if constexpr (are_pairs) low[i] = value.low * factor;
  };
  // Horner's first step gives the leading term.
  const DoublePair leading = polynomial.terms[0];
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i)
    position[i] = polynomial.position(inputs[i]), high[i] = leading.high, low[i] = leading.low;
  for (int k = 1; k < polynomial.count; ++k) {
    const DoublePair term = polynomial.terms[k];
    // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside an OpenMP loop.
    if (k < polynomial.small_count) {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) high[i] = high[i] * position[i] + term.high;
    } else {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) step(i, term);
    }
  }
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) finish(i);

  stand_ins.exponent = are_pairs ? polynomial.exponent : 0;
  stand_ins.margin = polynomial.margin * (are_pairs ? 1 : 2);
  stand_ins.tells_overflows = true;
}

void count_up32(std::uint32_t* inputs, std::uint32_t first, std::size_t count) {
  count_up(inputs, first, count);
}
void count_up64(std::uint64_t* inputs, std::uint64_t first, std::size_t count) {
  count_up(inputs, first, count);
}
void evaluate32(const LocalPolynomial& polynomial, StandIns<float>& stand_ins) {
  evaluate_in_lanes(polynomial, stand_ins);
}
void evaluate64(const LocalPolynomial& polynomial, StandIns<double>& stand_ins) {
  evaluate_in_lanes(polynomial, stand_ins);
}

}  // namespace fpmath::inline verdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline verdict {

HWY_EXPORT(count_up32);
HWY_EXPORT(count_up64);
HWY_EXPORT(evaluate32);
HWY_EXPORT(evaluate64);

template <typename Lane>
void StandIns<Lane>::number_from(Bits first, std::uint32_t how_many) {
  FPMATH_ASSERT(how_many <= stand_ins_at_once);
  count = how_many;
  if constexpr (are_pairs) {
    HWY_DYNAMIC_DISPATCH(count_up64)(inputs.data(), first, count);
  } else {
    HWY_DYNAMIC_DISPATCH(count_up32)(inputs.data(), first, count);
  }
}

template <typename Lane>
void StandIns<Lane>::evaluate(const LocalPolynomial& polynomial) {
  FPMATH_ASSERT(count > 0 && count <= stand_ins_at_once);
  FPMATH_ASSERT(std::abs(polynomial.position(inputs[0])) <= 1 &&
                std::abs(polynomial.position(inputs[count - 1])) <= 1);
  if constexpr (are_pairs) {
    HWY_DYNAMIC_DISPATCH(evaluate64)(polynomial, *this);
  } else {
    HWY_DYNAMIC_DISPATCH(evaluate32)(polynomial, *this);
  }
}

template <typename Lane>
void StandIns<Lane>::evaluate(const Block& block)
  requires(!are_pairs)
{
  FPMATH_ASSERT(block.kind != Block::Kind::mpfr && inputs[0] >= block.first &&
                inputs[count - 1] <= block.last());
  if (block.is_constant()) {
    std::fill_n(high.begin(), count, block.value.coefficients[0]);
  } else {
    compute_stand_ins(block, inputs[0], count, high.data());
  }
  margin = block.margin;
  tells_overflows = block.kind != Block::Kind::far_overflow;
}

template struct StandIns<float>;
template struct StandIns<double>;

}  // namespace fpmath::inline verdict
#endif
