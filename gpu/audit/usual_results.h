// The device's form of utils/verdict/binary32_comparer.h, which derives it: ordinary binary32
// results, in 32-bit integers that stay in registers.
#pragma once

#include "fpmath/gpu/audit/device_judge.h"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define FPMATH_PRAGMA(text) _Pragma(#text)
#define FPMATH_UNROLL_ON_DEVICE(times) FPMATH_PRAGMA(unroll times)
#else
#define FPMATH_UNROLL_ON_DEVICE(times)
#endif

namespace fpmath {

/// A result is *usual* if its stand-in is decided and well inside the normal range, and it lies in
/// that binade, within 4 ULPs, and surely within the limit.
class UsualResults {
 public:
  FPMATH_HOST_DEVICE UsualResults(const DeviceTask& task, const Block& block,
                                  const DeviceRules& rules)
      : task_(task),
        block_(block),
        rules_(rules),
        cap_(rules.cap < 4 * one_ulp ? rules.cap : 4 * one_ulp),
        near_(static_cast<std::uint32_t>(block.margin * 0x1p29) + 1) {}

  [[nodiscard]] FPMATH_HOST_DEVICE bool applies() const {
    const bool varies =
        block_.kind == Block::Kind::polynomial || block_.kind == Block::Kind::oscillator;
    return varies && (!flushes_inputs(rules_.mode.denormals) ||
                      Bits::from_bits(task_.first).biased_exponent() != 0);
  }

  struct Comparison {
    bool is_usual;
    /// The stand-in, rounded toward zero.
    std::uint32_t base;
    /// The result's magnitude less the stand-in's, in units of 2^-24 ULP.
    std::int32_t excess;
    /// As in a `Verdict`.
    std::uint32_t deviation;
  };

  [[nodiscard]] FPMATH_HOST_DEVICE Comparison compare(std::uint32_t input, FPBits<float> result,
                                                      double stand_in) const {
    // A double's encoding is that of a float with 3 more bits of exponent and 29 more of fraction.
    const std::uint64_t bits = FPBits<double>(stand_in).bits();
    const auto low = static_cast<std::uint32_t>(bits);
    const auto high = static_cast<std::uint32_t>(bits >> 32);
    const std::uint32_t sign = high & sign_bit;
    const std::uint32_t rebiased = (high ^ sign) - ((1023 - 127) << 20);
    const std::uint32_t base = sign | rebiased << 3 | low >> 29;
    const std::uint32_t fraction = low << 3 >> 8 | 1;

    const Rounding rounding = rules_.mode.rounding;
    const std::uint32_t wanted = rounding == Rounding::nearest ? fraction >> 23
                                 : rounding == (sign != 0 ? Rounding::down : Rounding::up) ? 1
                                                                                           : 0;
    const std::uint32_t steps = result.bits() - base;
    const auto excess = static_cast<std::int32_t>((steps << 24) - fraction);
    const bool is_regular =
        rebiased - (1 << 20) < (253 << 20) && (low + near_) % (1 << 28) > 2 * near_;
    const bool is_close = steps + 8 <= 16 && result.bits() - (base & ~fraction_mask) <= 1 << 23 &&
                          excess <= cap_ && excess >= -cap_;
    // A ruling may bear on the first input of a binade.
    const bool is_plain =
        (input & fraction_mask) != 0 && (steps == wanted || !rules_.limit.correctly_rounded);
    return {is_regular && is_close && is_plain, base, excess, steps - wanted};
  }

  /// Tallies the usual results from number `thread` on, in steps of `threads`, and returns whether
  /// all were. `applies()` holds.
  [[nodiscard]] FPMATH_HOST_DEVICE bool judge(const float* __restrict__ results, unsigned thread,
                                              unsigned threads, NarrowTally& tally) const {
    results += task_.result;
    if (block_.kind != Block::Kind::polynomial || block_.divisor != 1) {
      return judge_by([&](std::uint32_t input) { return block_.stand_in(input); }, results, thread,
                      threads, tally);
    }
    // With its degree fixed, a polynomial stays in registers.
    const auto terms = block_.value.coefficients;
    const auto stand_in = [&](std::uint32_t input) {
      const double u = block_.position(input);
      double sum = terms.back();
      FPMATH_UNROLL_ON_DEVICE(8)
      for (int k = Polynomial::max_degree - 1; k >= 0; --k) sum = __builtin_fma(sum, u, terms[k]);
      return sum;
    };
    return judge_by(stand_in, results, thread, threads, tally);
  }

 private:
  using Bits = FPBits<float>;
  static constexpr std::int32_t one_ulp = 1 << 24;
  static constexpr std::uint32_t sign_bit = 1U << 31;
  static constexpr std::uint32_t fraction_mask = (1U << 23) - 1;

  /// The largest of some figures, and the first place that has it.
  template <typename T>
  struct Peak {
    T figure = 0;
    unsigned place = 0;

    FPMATH_HOST_DEVICE void add(T other, unsigned at) {
      place = other > figure ? at : place;
      figure = other > figure ? other : figure;
    }
  };

  template <typename StandIn>
  FPMATH_HOST_DEVICE bool judge_by(const StandIn& stand_in, const float* __restrict__ results,
                                   unsigned thread, unsigned threads, NarrowTally& tally) const {
    bool all = true;
    unsigned count = 0;
    std::array<unsigned, 3> above{};
    unsigned inaccurate = 0;
    std::array<std::uint32_t, 2> fingerprint{};
    std::int64_t error_sum = 0;
    std::int64_t signed_sum = 0;
    Peak<std::int32_t> worst;
    Peak<double> absolute;
    // It is ranked by a quotient of floats.
    Peak<float> relative;

    float next = thread < task_.count ? results[thread] : 0;
    for (unsigned i = thread; i < task_.count; i += threads) {
      const Bits result(next);
      if (i + threads < task_.count) next = results[i + threads];
      const std::uint32_t input = task_.first + i;
      const auto [is_usual, base, excess, deviation] = compare(input, result, stand_in(input));
      all = all && is_usual;
      if (!is_usual) continue;
      const std::int32_t error = excess < 0 ? -excess : excess;
      ++count;
      FPMATH_UNROLL_ON_DEVICE(3)
      for (int bin = 0; bin < 3; ++bin) above[bin] += error > one_ulp / 2 << bin ? 1 : 0;
      const std::uint32_t weight = deviation != 0 ? 2 * deviation + 1 : 0;
      inaccurate += weight & 1;
      fingerprint[0] += weight;
      fingerprint[1] += weight * input;
      error_sum += error;
      signed_sum += (base & sign_bit) != 0 ? -excess : excess;
      worst.add(error, i);
      const std::int32_t ranked = error > gap_ulps * one_ulp ? error : 0;
      absolute.add(ranked * power_of_two(Bits::from_bits(base).ulp_exponent() - 24), i);
      relative.add(static_cast<float>(ranked) / static_cast<float>(size_of(base)), i);
    }
    if (count == 0) return all;

    const auto case_at = [&](unsigned i) {
      return NarrowCase{task_.first + i, Bits(results[i]).bits()};
    };
    tally.histogram[0] += count - above[0];
    tally.histogram[1] += above[0] - above[1];
    tally.histogram[2] += above[1] - above[2];
    tally.histogram[3] += above[2];
    tally.of(Outcome::inaccurate).count += inaccurate;
    tally.fingerprint[0] += fingerprint[0];
    tally.fingerprint[1] += fingerprint[1];
    tally.worst.add(worst.figure * 0x1p-24, case_at(worst.place));
    tally.measures.error_sum += error_sum;
    tally.measures.signed_sum += signed_sum;
    if (relative.figure > 0) {
      tally.measures.absolute.add(absolute.figure, case_at(absolute.place));
      tally.measures.relative.add(relative.figure * 0x1p-24, case_at(relative.place));
    }
    return all;
  }

  [[nodiscard]] FPMATH_HOST_DEVICE static std::uint32_t size_of(std::uint32_t normal) {
    return (normal & fraction_mask) | 1U << 23;
  }

  const DeviceTask& task_;
  const Block& block_;
  const DeviceRules& rules_;
  std::int32_t cap_;
  /// The block's margin, in units of 2^-29 ULP.
  std::uint32_t near_;
};

}  // namespace fpmath
