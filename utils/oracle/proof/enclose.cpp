#include "fpmath/utils/oracle/proof/enclose.h"

#include <array>
#include <utility>

#include "fpmath/math/fp/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/oracle/proof/enclose.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline oracle::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, simd_group / 2>;
using Vector = hn::Vec<Doubles>;

/// A fixed degree keeps the coefficients in registers.
template <int Degree>
void polynomial_stand_ins(const Block& block, std::uint32_t first, std::size_t count,
                          double* HWY_RESTRICT stand_ins) {
  const Doubles d;
  const std::size_t lanes = hn::Lanes(d);
  const auto coefficients = block.value.coefficients;
  const Vector stride = hn::Set(d, block.step * static_cast<double>(lanes));
  Vector u = hn::MulAdd(hn::Iota(d, 0), hn::Set(d, block.step), hn::Set(d, block.position(first)));
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    // Two chains at a time hide each other's latency.
    const Vector next = u + stride;
    Vector sum = hn::Set(d, coefficients[Degree]);
    Vector next_sum = sum;
    for (int k = Degree - 1; k >= 0; --k) {
      sum = hn::MulAdd(sum, u, hn::Set(d, coefficients[k]));
      next_sum = hn::MulAdd(next_sum, next, hn::Set(d, coefficients[k]));
    }
    hn::StoreU(sum, d, stand_ins + i);
    hn::StoreU(next_sum, d, stand_ins + i + lanes);
    u = u + (stride + stride);
  }
}

#define FPMATH_OSCILLATOR_INLINE HWY_INLINE

/// An oscillator's operations form one long chain, so two vectors go through it side by side.
struct V {
  Vector a;
  Vector b;
};

HWY_INLINE V operator+(V x, V y) { return {x.a + y.a, x.b + y.b}; }
HWY_INLINE V operator-(V x, V y) { return {x.a - y.a, x.b - y.b}; }
HWY_INLINE V operator*(V x, V y) { return {x.a * y.a, x.b * y.b}; }
HWY_INLINE V operator/(V x, V y) { return {x.a / y.a, x.b / y.b}; }
HWY_INLINE V splat(double x) { return {hn::Set(Doubles(), x), hn::Set(Doubles(), x)}; }
HWY_INLINE V multiply_add(V x, V y, V z) {
  return {hn::MulAdd(x.a, y.a, z.a), hn::MulAdd(x.b, y.b, z.b)};
}
HWY_INLINE V magnitude(V x) { return {hn::Abs(x.a), hn::Abs(x.b)}; }
HWY_INLINE V sign_of(V x) {
  return {hn::CopySignToAbs(splat(1).a, x.a), hn::CopySignToAbs(splat(1).a, x.b)};
}
HWY_INLINE V zero_unless_at_least(V value, V x, V least) {
  return {hn::IfThenElseZero(hn::Ge(x.a, least.a), value.a),
          hn::IfThenElseZero(hn::Ge(x.b, least.b), value.b)};
}

HWY_INLINE Vector last_bit_as_sign(Vector x) {
  return hn::BitCast(Doubles(), hn::ShiftLeft<63>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), x)));
}
HWY_INLINE V flip_sign_if_odd(V x, V whole) {
  return {hn::Xor(x.a, last_bit_as_sign(whole.a)), hn::Xor(x.b, last_bit_as_sign(whole.b))};
}

HWY_INLINE Vector split_exponent(Vector x, Vector& exponent) {
  const auto field = hn::ShiftRight<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), x));
  exponent = hn::Or(hn::BitCast(Doubles(), field), splat(0x1p52).a) - splat(0x1p52 + 1023).a;
  return hn::Or(hn::AndNot(splat(FPBits<double>::inf().value()).a, x), splat(1).a);
}
HWY_INLINE V split_exponent(V x, V& exponent) {
  return {split_exponent(x.a, exponent.a), split_exponent(x.b, exponent.b)};
}

#include "fpmath/utils/oracle/proof/oscillator_evaluation.inc"
#undef FPMATH_OSCILLATOR_INLINE

HWY_INLINE V evaluate(const Polynomial& polynomial, V u) {
  V sum = splat(polynomial.coefficients[polynomial.degree]);
  for (int k = polynomial.degree - 1; k >= 0; --k) {
    sum = multiply_add(sum, u, splat(polynomial.coefficients[k]));
  }
  return sum;
}

template <OscillatorShape Shape, bool Modulated>
void oscillator_stand_ins(const Block& block, std::uint32_t first, std::size_t count,
                          double* HWY_RESTRICT stand_ins) {
  const Doubles d;
  const std::size_t lanes = hn::Lanes(d);
  const Oscillator oscillator = block.oscillator;
  V amplitude = splat(block.value.coefficients[0]);
  V drift = splat(oscillator.drift.coefficients[0]);
  const double start = first - block.first;
  V index{hn::Iota(d, start), hn::Iota(d, start + static_cast<double>(lanes))};
  const V stride = splat(2 * static_cast<double>(lanes));
  for (std::size_t i = 0; i < count; i += 2 * lanes, index = index + stride) {
    if constexpr (Modulated) {
      const V u = multiply_add(index, splat(block.step), splat(-1));
      amplitude = evaluate(block.value, u);
      drift = evaluate(oscillator.drift, u);
    }
    const V value = oscillator_value<Shape>(oscillator, index, amplitude, drift);
    hn::StoreU(value.a, d, stand_ins + i);
    hn::StoreU(value.b, d, stand_ins + i + lanes);
  }
}

template <int... Degree>
constexpr auto kernels_by_degree(std::integer_sequence<int, Degree...>) {
  return std::array{polynomial_stand_ins<Degree>...};
}

void stand_ins_of(const Block& block, std::uint32_t first, std::size_t count, double* stand_ins) {
  static constexpr auto kernels =
      kernels_by_degree(std::make_integer_sequence<int, Polynomial::max_degree + 1>());
  using enum OscillatorShape;
  static constexpr std::array oscillators{
      oscillator_stand_ins<sine, true>,     oscillator_stand_ins<tangent, true>,
      oscillator_stand_ins<log_sine, true>, oscillator_stand_ins<sine, false>,
      oscillator_stand_ins<tangent, false>, oscillator_stand_ins<log_sine, true>};
  const bool steady = block.value.degree == 0 && block.oscillator.drift.degree == 0;
  const auto kernel =
      block.kind == Block::Kind::oscillator
          ? oscillators[static_cast<std::size_t>(block.oscillator.shape) + (steady ? 3 : 0)]
          : kernels[block.value.degree];
  kernel(block, first, count, stand_ins);
  const Doubles d;
  for (std::size_t i = 0; block.divisor != 1 && i < count; i += hn::Lanes(d)) {
    hn::StoreU(hn::LoadU(d, stand_ins + i) / hn::Set(d, block.divisor), d, stand_ins + i);
  }
}

}  // namespace fpmath::inline oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline oracle {

HWY_EXPORT(stand_ins_of);

void compute_stand_ins(const Block& block, std::uint32_t first, std::size_t count,
                       double* stand_ins) {
  HWY_DYNAMIC_DISPATCH(stand_ins_of)(block, first, count, stand_ins);
}

}  // namespace fpmath::inline oracle
#endif
