// One device thread's share of judging. It is plain C++, so the host can run and test it.
#pragma once

#include "fpmath/gpu/audit/device_judge.h"
#include "fpmath/gpu/audit/usual_results.h"
#include "fpmath/utils/audit/sweep/sweep.h"

namespace fpmath {

/// What `verdict_of` asks about a call with one binary32 argument, which is not an infinity:
/// the blocks leave those to MPFR.
struct DeviceArgument {
  FPBits<float> x;
  const DeviceRules& rules;

  [[nodiscard]] FPMATH_HOST_DEVICE bool has_special_cases() const {
    return rules.has_special_cases;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE Ruling ruling() const {
    return x.is_negative() ? ruling_among(rules.sides[1]) : ruling_among(rules.sides[0]);
  }
  template <typename Predicate>
  [[nodiscard]] FPMATH_HOST_DEVICE bool any_flushed(const Predicate& holds,
                                                    bool either_sign) const {
    const DeviceRules::Side side = x.is_negative() ? rules.sides[1] : rules.sides[0];
    const DeviceRules::Side other = x.is_negative() ? rules.sides[0] : rules.sides[1];
    return x.is_subnormal() && (holds(side.exact_at_zero, side.at_zero) ||
                                (either_sign && holds(other.exact_at_zero, other.at_zero)));
  }

 private:
  [[nodiscard]] FPMATH_HOST_DEVICE Ruling ruling_among(const DeviceRules::Side& side) const {
    if (x.is_zero()) return side.at_zero;
    if (x.is_nan()) return x.is_signaling_nan() ? side.at_signaling_nan : side.at_quiet_nan;
    return x.magnitude() == FPBits<float>(1.0F).bits() ? side.at_one : side.elsewhere;
  }
};

/// Judges the inputs of `task` from number `thread` on, in steps of `threads`. It calls
/// `leave(OpenCase)` for each that MPFR must decide, and counts those in `exact_calls`.
template <typename Leave>
[[nodiscard]] FPMATH_HOST_DEVICE NarrowTally judge_share(const DeviceTask& task, const Block& block,
                                                         const float* __restrict__ results,
                                                         const DeviceRules& rules, unsigned thread,
                                                         unsigned threads, const Leave& leave) {
  NarrowTally tally;
  const bool far_overflow = block.kind == Block::Kind::far_overflow;
  const bool constant = block.is_constant();
  const bool certified = block.kind != Block::Kind::mpfr &&
                         (!far_overflow || far_overflow_decides<float>(rules.limit));
  Reference<float> reference = reference_of<float>(block.value.coefficients[0]);

  // In a constant block, a repeat of the correct result only needs counting.
  const FPBits<float> usual = correct_result(reference, rules.mode.rounding);
  Verdict usual_verdict =
      plain_verdict(usual, reference, stand_in_tolerance, rules.mode, rules.limit);
  // What `limit_in` allows, without a limit for each thread.
  const auto settle = [&](Verdict& verdict) {
    if (verdict.breach == Breach::unsure && verdict.error <= gap_ulps &&
        limit_in(block, rules.limit).max_ulp != rules.limit.max_ulp) {
      verdict.breach = Breach::no;
    }
  };
  settle(usual_verdict);
  const bool may_count = constant && certified && usual_verdict.breach == Breach::no;
  unsigned usual_count = 0;
  NarrowCase first_usual;

  // Without a branch between them, the loads do not wait for each other.
  unsigned unusual = may_count ? 0 : 1;
  if (may_count) {
    const bool any_nan = usual.is_nan();
    FPMATH_UNROLL_ON_DEVICE(16)
    for (unsigned i = thread; i < task.count; i += threads) {
      const FPBits<float> result(results[task.result + i]);
      unusual |= any_nan ? unsigned{!result.is_nan()} : result.bits() ^ usual.bits();
    }
  }
  if (unusual == 0 && thread < task.count) {
    usual_count = (task.count - thread - 1) / threads + 1;
    first_usual = {task.first + thread, FPBits<float>(results[task.result + thread]).bits()};
  }

  const UsualResults quick(task, block, rules);
  if (quick.applies()) unusual = quick.judge(results, thread, threads, tally) ? 0 : 1;

  RunningMeasures measures;
  for (unsigned i = thread; unusual != 0 && i < task.count; i += threads) {
    const std::uint32_t input = task.first + i;
    const FPBits<float> result(results[task.result + i]);
    if (may_count && result.same_result(usual)) {
      if (usual_count++ == 0) first_usual = {input, result.bits()};
      continue;
    }
    if (!constant) {
      const double stand_in = block.stand_in(input);
      if (quick.applies() && quick.compare(input, result, stand_in).is_usual) continue;
      reference = reference_of<float>(stand_in);
    }
    Verdict verdict{.breach = Breach::unsure};
    if (certified && block.decides(reference)) {
      const auto x = FPBits<float>::from_bits(input);
      verdict = verdict_of(result, reference, stand_in_tolerance, rules.mode,
                           rules.limit.at(x.to_double()), DeviceArgument{x, rules});
      settle(verdict);
    }
    if (verdict.breach == Breach::unsure) {
      ++tally.exact_calls;
      leave(OpenCase{input, result.bits()});
      continue;
    }
    if (far_overflow && verdict.is_misrounded()) ++tally.unranked;
    tally.add_unmeasured({input, result.bits()}, verdict);
    measures.add({input, result.bits()}, verdict, tally);
  }
  if (usual_count > 0) tally.add(first_usual, usual_verdict, usual_count);
  measures.finish(tally);
  return tally;
}

}  // namespace fpmath
