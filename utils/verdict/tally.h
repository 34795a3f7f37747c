// The summary of any number of verdicts. Merging is associative and commutative, so threads, GPU
// blocks, ranks and resumed runs all give one answer.
#pragma once

#include <array>
#include <cstdint>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/verdict/verdict.h"

namespace fpmath::inline verdict {

/// The histogram's bins end at 0.5, 1, 2, ... 64 ULPs, inclusive. Then come larger errors, and
/// infinite ones.
inline constexpr int edge_count = 8;
inline constexpr int bin_count = edge_count + 2;

[[nodiscard]] FPMATH_HOST_DEVICE constexpr double bin_edge(int bin) {
  return power_of_two(bin - 1);
}

[[nodiscard]] FPMATH_HOST_DEVICE constexpr int bin_of(double error) {
  int bin = 0;
  while (bin < edge_count && error > bin_edge(bin)) ++bin;
  return error == infinite_error ? bin_count - 1 : bin;
}

/// An input and the encoding of the subject's result for it. By default there is none, and every
/// case precedes it.
struct Case {
  Input input{~Encoding{0}, ~Encoding{0}, ~Encoding{0}, ~Encoding{0}};
  Encoding result = 0;

  [[nodiscard]] constexpr Encoding first_argument() const { return input[0]; }
  [[nodiscard]] constexpr bool precedes(const Case& other) const { return input < other.input; }
  friend bool operator==(const Case&, const Case&) = default;
};

/// A case whose input is one word. It keeps the CPU's and the GPU's loops small.
struct NarrowCase {
  std::uint64_t input = ~0ULL;
  std::uint64_t result = 0;

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint64_t first_argument() const { return input; }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr bool precedes(const NarrowCase& other) const {
    return input < other.input;
  }
};

/// Some inputs, and the one of them with the lowest encoding.
template <typename C>
struct BasicFinding {
  std::uint64_t count = 0;
  C first{};

  FPMATH_HOST_DEVICE constexpr void add(std::uint64_t more, const C& one) {
    count += more;
    if (one.precedes(first)) first = one;
  }
  FPMATH_HOST_DEVICE constexpr void merge(const BasicFinding& other) {
    add(other.count, other.first);
  }
  friend bool operator==(const BasicFinding&, const BasicFinding&) = default;
};

/// The case with the largest error; among equals, the one with the lowest encoding.
template <typename C>
struct BasicWorst {
  double error = -1;
  C at{};

  FPMATH_HOST_DEVICE constexpr void add(double other_error, const C& one) {
    if (other_error > error || (other_error == error && one.precedes(at)))
      *this = {other_error, one};
  }
  FPMATH_HOST_DEVICE constexpr void merge(const BasicWorst& other) { add(other.error, other.at); }
  friend bool operator==(const BasicWorst&, const BasicWorst&) = default;
};

/// The errors in other terms than the largest in ULPs.
template <typename C>
struct BasicMeasures {
  /// The sums are in units of 2^-24 ULP, and an error counts as `cap` ULPs at most.
  static constexpr double unit = 0x1p-24;
  static constexpr double cap = 0x1p64;

  /// The inputs that the rest is about. A checkpoint of the first release has none.
  std::uint64_t inputs = 0;
  /// Among the errors of more than `gap_ulps`.
  BasicWorst<C> absolute{};
  BasicWorst<C> relative{};
  /// Over the finite errors: their sizes, and the results minus the exact values.
  Int128 error_sum = 0;
  Int128 signed_sum = 0;

  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr Int128 in_units(double ulps) {
    if (__builtin_fabs(ulps) < 0x1p38) return static_cast<std::int64_t>(ulps / unit);
    const auto high = static_cast<std::int64_t>(ulps * 0x1p-16);
    return Int128{high} * (Int128{1} << 40) +
           static_cast<std::int64_t>((ulps - static_cast<double>(high) * 0x1p16) / unit);
  }

  FPMATH_HOST_DEVICE constexpr void add(const C& first, const Verdict& verdict,
                                        std::uint64_t count) {
    inputs += count;
    if (verdict.error <= gap_ulps) return;
    absolute.add(verdict.absolute(), first);
    relative.add(verdict.relative(), first);
    if (verdict.error == infinite_error) return;
    const Int128 units = in_units(verdict.error < cap ? verdict.error : cap) * count;
    error_sum += units;
    signed_sum += verdict.is_low ? -units : units;
  }

  FPMATH_HOST_DEVICE constexpr void merge(const BasicMeasures& other) {
    inputs += other.inputs;
    absolute.merge(other.absolute);
    relative.merge(other.relative);
    error_sum = bounded(error_sum + other.error_sum);
    signed_sum = bounded(signed_sum + other.signed_sum);
  }
  /// Only over 2^37 errors at the cap reach this, and their mean is then too small.
  [[nodiscard]] FPMATH_HOST_DEVICE static constexpr Int128 bounded(Int128 sum) {
    constexpr Int128 most = Int128{1} << 125;
    return sum > most ? most : sum < -most ? -most : sum;
  }
  friend bool operator==(const BasicMeasures&, const BasicMeasures&) = default;
};

template <typename C>
struct BasicTally {
  using Argument = decltype(C().first_argument());

  std::array<std::uint64_t, bin_count> histogram{};
  /// By `Outcome`. The correct results are not counted here, and `add` keeps no `inaccurate` case.
  std::array<BasicFinding<C>, outcome_count> outcomes{};
  BasicWorst<C> worst{};
  BasicFinding<C> breaches{};
  /// The highest encoding of a first argument that broke the limit.
  Argument last_breach = 0;
  /// Over the misrounded results, modulo 2^32: the sum of 2 * deviation + 1, and of that times the
  /// input's encoding. If two sweeps differ at one input, the differences tell which.
  std::array<std::uint32_t, 2> fingerprint{};
  /// Wrong results in `far_overflow` blocks. `worst` may be up to half of their true error.
  std::uint64_t unranked = 0;
  /// The inputs that went to MPFR, counted in the first mode's tally. This is no part of a result.
  std::uint64_t exact_calls = 0;
  /// The inputs that the oracle could not judge. Of the other fields, only `inputs()` counts them.
  BasicFinding<C> undecided{};
  BasicMeasures<C> measures{};

  [[nodiscard]] FPMATH_HOST_DEVICE constexpr BasicFinding<C>& of(Outcome outcome) {
    return outcomes[static_cast<std::size_t>(outcome)];
  }
  [[nodiscard]] constexpr const BasicFinding<C>& of(Outcome outcome) const {
    return outcomes[static_cast<std::size_t>(outcome)];
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint64_t inputs() const {
    return judged() + undecided.count;
  }
  [[nodiscard]] FPMATH_HOST_DEVICE constexpr std::uint64_t judged() const {
    std::uint64_t sum = 0;
    for (const std::uint64_t count : histogram) sum += count;
    return sum;
  }
  [[nodiscard]] constexpr std::uint64_t misrounded() const {
    std::uint64_t sum = 0;
    for (int i = static_cast<int>(Outcome::inaccurate); i < outcome_count; ++i) {
      sum += outcomes[i].count;
    }
    return sum;
  }

  /// Records one verdict for `count` inputs, whose first arguments follow that of `first`.
  FPMATH_HOST_DEVICE constexpr void add(const C& first, const Verdict& verdict,
                                        std::uint64_t count = 1) {
    if (verdict.undecided) return undecided.add(count, first);
    measures.add(first, verdict, count);
    add_unmeasured(first, verdict, count);
  }

  /// Unlike a sweep of blocks, other methods can afford a case of an inaccurate result too.
  constexpr void add_with_example(const C& one, const Verdict& verdict) {
    add(one, verdict);
    if (verdict.outcome == Outcome::inaccurate) of(verdict.outcome).add(0, one);
  }

  /// `add` for a verdict that is decided, where the caller sees to `measures`.
  FPMATH_HOST_DEVICE constexpr void add_unmeasured(const C& first, const Verdict& verdict,
                                                   std::uint64_t count = 1) {
    histogram[bin_of(verdict.error)] += count;
    worst.add(verdict.error, first);
    if (verdict.breach == Breach::yes)
      add_breaches({count, first}, first.first_argument() + (count - 1));
    if (verdict.outcome == Outcome::correct) return;
    if (verdict.outcome == Outcome::inaccurate) {
      of(verdict.outcome).count += count;
    } else {
      of(verdict.outcome).add(count, first);
    }
    if (!verdict.is_misrounded()) return;
    const std::uint64_t weight = 2 * verdict.deviation + 1;
    fingerprint[0] += weight * count;
    fingerprint[1] += weight * (count * first.first_argument() + count * (count - 1) / 2);
  }

  FPMATH_HOST_DEVICE constexpr void merge(const BasicTally& other) {
    for (int i = 0; i < bin_count; ++i) histogram[i] += other.histogram[i];
    for (int i = 0; i < outcome_count; ++i) outcomes[i].merge(other.outcomes[i]);
    worst.merge(other.worst);
    add_breaches(other.breaches, other.last_breach);
    fingerprint[0] += other.fingerprint[0];
    fingerprint[1] += other.fingerprint[1];
    unranked += other.unranked;
    exact_calls += other.exact_calls;
    undecided.merge(other.undecided);
    measures.merge(other.measures);
  }

  friend bool operator==(const BasicTally&, const BasicTally&) = default;

  FPMATH_HOST_DEVICE constexpr void add_breaches(const BasicFinding<C>& found, Argument last) {
    breaches.merge(found);
    if (last > last_breach) last_breach = last;
  }
};

using Finding = BasicFinding<Case>;
using Worst = BasicWorst<Case>;
using Measures = BasicMeasures<Case>;
using Tally = BasicTally<Case>;
using NarrowTally = BasicTally<NarrowCase>;

/// What `BasicMeasures::add` does, with little enough state for registers, and no division unless
/// an error may be the largest so far. Among equal errors it keeps the first that it is given.
class RunningMeasures {
 public:
  FPMATH_HOST_DEVICE void add(const NarrowCase& one, const Verdict& verdict, NarrowTally& tally) {
    const double error = verdict.error;
    if (error <= gap_ulps) return;
    const bool is_smaller = error * verdict.ulp <= absolute_ && error <= relative_ * verdict.size;
    if (!is_smaller) {
      tally.measures.absolute.add(verdict.absolute(), one);
      tally.measures.relative.add(verdict.relative(), one);
      absolute_ = tally.measures.absolute.error;
      relative_ = tally.measures.relative.error * (1 - 0x1p-50);
    }
    const double counted = error < Measures::cap    ? error
                           : error < infinite_error ? Measures::cap
                                                    : 0;
    error_sum_ += counted;
    signed_sum_ += verdict.is_low ? -counted : counted;
  }

  FPMATH_HOST_DEVICE void finish(NarrowTally& tally) const {
    tally.measures.inputs = tally.judged();
    tally.measures.error_sum += Measures::in_units(error_sum_);
    tally.measures.signed_sum += Measures::in_units(signed_sum_);
  }

 private:
  double absolute_ = 0;
  double relative_ = 0;
  double error_sum_ = 0;
  double signed_sum_ = 0;
};

/// Each case takes its arguments after the first from `others`.
[[nodiscard]] inline Tally widen(const NarrowTally& narrow, const Input& others = {}) {
  const auto wide = [&](const NarrowCase& one) {
    if (one.input == NarrowCase().input) return Case{};
    return Case{{one.input, others[1], others[2], others[3]}, one.result};
  };
  const BasicMeasures<NarrowCase>& measures = narrow.measures;
  Tally tally{.histogram = narrow.histogram,
              .worst = {narrow.worst.error, wide(narrow.worst.at)},
              .breaches = {narrow.breaches.count, wide(narrow.breaches.first)},
              .last_breach = narrow.last_breach,
              .fingerprint = narrow.fingerprint,
              .unranked = narrow.unranked,
              .exact_calls = narrow.exact_calls,
              .undecided = {narrow.undecided.count, wide(narrow.undecided.first)},
              .measures = {measures.inputs,
                           {measures.absolute.error, wide(measures.absolute.at)},
                           {measures.relative.error, wide(measures.relative.at)},
                           measures.error_sum,
                           measures.signed_sum}};
  for (int i = 0; i < outcome_count; ++i) {
    tally.outcomes[i] = {narrow.outcomes[i].count, wide(narrow.outcomes[i].first)};
  }
  return tally;
}

}  // namespace fpmath::inline verdict
