// Cut off after a format's bits, a value is an encoding and a *fraction* of an ULP. Within one
// binade, a result's error is its encoding minus that one, minus the fraction. The fraction is kept
// to 44 bits, of which the last is set if any after it is. So the error is on its true side of
// every multiple of 1/2, and the fraction alone decides the rounding.
//
// That serves the results that are near their value and surely meet the limit. The others get the
// scalar verdict.
#include "fpmath/utils/verdict/value_judge.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "fpmath/utils/verdict/integer_match.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline verdict {
namespace {

/// The arguments and results of some calls. Reading a whole case costs as much as judging it, so
/// that is left until a tally may keep it.
class Cases {
 public:
  Cases(const Operation& operation, const ValuedCalls& calls)
      : operation_(operation), calls_(calls), first_type_(operation.argument_type()) {}

  [[gnu::noinline]] [[nodiscard]] Case at(std::size_t i) const {
    Case one{{}, operation_.result_type().load(calls_.results, i)};
    for (int k = 0; k < operation_.arity(); ++k) one.input[k] = argument(k, i);
    return one;
  }
  [[nodiscard]] Encoding first_argument(std::size_t i) const {
    return first_type_.load(calls_.arguments[0], i);
  }
  /// Compares the inputs of two calls whose first arguments are equal.
  [[gnu::noinline]] [[nodiscard]] bool precedes(std::size_t i, std::size_t other) const {
    for (int k = 1; k < operation_.arity(); ++k) {
      if (argument(k, i) != argument(k, other)) return argument(k, i) < argument(k, other);
    }
    return false;
  }

  /// The call with the lowest input.
  [[nodiscard]] std::size_t lowest() const {
    std::size_t least = 0;
    // The bits in memory are in the order of the encodings.
    visit_size(first_type_, [&]<typename Word>(Word) {
      const auto* const first = static_cast<const Word*>(calls_.arguments[0]);
      Word least_first = first[0];
      for (std::size_t i = 1; i < calls_.values.size(); ++i) {
        if (first[i] > least_first || (first[i] == least_first && !precedes(i, least))) continue;
        least_first = first[i];
        least = i;
      }
    });
    return least;
  }

 private:
  [[nodiscard]] Encoding argument(int k, std::size_t i) const {
    return operation_.argument_type(k).load(calls_.arguments[k], i);
  }

  const Operation& operation_;
  const ValuedCalls& calls_;
  Type first_type_;
};

/// A `Worst` for a loop over calls. It holds the call's number, and only what may beat `so_far`.
class Leader {
 public:
  explicit Leader(const Worst& so_far) : error_(so_far.error), first_(so_far.at.first_argument()) {}

  void offer(const Cases& cases, std::size_t i, double error) {
    if (error < error_) [[likely]]
      return;
    const Encoding first = cases.first_argument(i);
    const bool is_later =
        first > first_ || (first == first_ && call_ != none && !cases.precedes(i, call_));
    if (error == error_ && is_later) return;
    error_ = error;
    first_ = first;
    call_ = i;
  }
  void add_to(Worst& worst, const Cases& cases) const {
    if (call_ != none) worst.add(error_, cases.at(call_));
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;

  double error_;
  Encoding first_;
  std::size_t call_ = none;
};

/// What the judges of numbers and of integers share.
class ColumnJudge : public ValueJudge {
 public:
  ColumnJudge(const Operation& operation, const Limit& limit)
      : operation_(operation), mpfr_(judge_for(operation, limit)) {}

  std::uint64_t take_exact_calls() override { return mpfr_->take_exact_calls(); }

 protected:
  [[gnu::noinline]] static void add_case(const Case& one, const Verdict& verdict, Tally& tally,
                                         ErrorSink* sink) {
    tally.add_with_example(one, verdict);
    if (sink != nullptr) sink->add(one.input, verdict);
  }

  /// For calls whose results are all exact, as nearly all of an exact operation's are.
  void add_exact(const ValuedCalls& calls, Tally& tally) const {
    tally.histogram[0] += calls.values.size();
    tally.measures.inputs += calls.values.size();
    const Cases cases(operation_, calls);
    if (tally.worst.error <= 0) tally.worst.add(0, cases.at(cases.lowest()));
  }

  const Operation& operation_;
  std::unique_ptr<Judge> mpfr_;
};

class IntegerValueJudge final : public ColumnJudge {
 public:
  using ColumnJudge::ColumnJudge;

  [[gnu::flatten]] void add(const ValuedCalls& calls, Mode mode, Tally& tally,
                            ErrorSink* sink) override {
    const Type type = operation_.result_type();
    const Match match = operation_.function->match;
    const auto is_right = [&](std::size_t i) {
      const Dyadic& value = calls.values[i];
      return value.is_known() &&
             matches(match, type, type.load(calls.results, i), ExactInteger(value));
    };
    const auto all = std::views::iota(std::size_t{0}, calls.values.size());
    if (sink == nullptr && std::ranges::all_of(all, is_right)) return add_exact(calls, tally);
    for (const std::size_t i : all) {
      const Case one = Cases(operation_, calls).at(i);
      add_case(one, is_right(i) ? Verdict{} : mpfr_->verdict(one.input, one.result, mode), tally,
               sink);
    }
  }
};

template <Format F>
class NumberValueJudge final : public ColumnJudge {
 public:
  NumberValueJudge(const Operation& operation, const Limit& limit, std::size_t modes)
      : ColumnJudge(operation, limit),
        limit_(limit),
        scalar_(operation, limit, modes > 1 ? Memory::batch : Memory::one_input),
        has_prescribed_nans_(operation.function->nan_result) {}

  [[gnu::flatten]] void add(const ValuedCalls& calls, Mode mode, Tally& tally,
                            ErrorSink* sink) override {
    const Cases cases(operation_, calls);
    const std::size_t count = calls.values.size();
    if (sink != nullptr) {
      for (std::size_t i = 0; i < count; ++i) add_unusual(calls, i, mode, tally, sink);
      return;
    }
    const auto* const results = static_cast<const F*>(calls.results);
    if (calls.margin == 0 && are_exact(calls.values, results)) return add_exact(calls, tally);
    const Rules rules = rules_for(calls, mode);
    Leader worst(tally.worst);
    Leader absolute(tally.measures.absolute);
    Leader relative(tally.measures.relative);
    std::uint64_t unusual = 0;
    std::uint64_t above_half = 0;
    std::int64_t error_sum = 0;
    std::int64_t signed_sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Dyadic& value = calls.values[i];
      const Placed at = place(value, Bits(results[i]), rules);
      const std::int64_t size = std::abs(at.error);
      const bool is_taken = at.deviation == 0 || (rules.takes_misrounded && i > 0);
      if (!at.is_sure || !is_taken || size > rules.most_error) [[unlikely]] {
        ++unusual;
        add_unusual(calls, i, mode, tally, nullptr);
        continue;
      }
      if (static_cast<std::uint64_t>(size) > half) {
        ++above_half;
        ++tally.histogram[std::bit_width((size - 1) / half)];
      }
      const double error = static_cast<double>(size) * unit;
      worst.offer(cases, i, error);
      if (at.deviation != 0) add_inaccurate(cases, i, at.deviation, tally);
      if (error <= gap_ulps) continue;

      constexpr auto units_in_one = static_cast<std::int64_t>(Measures::unit / unit);
      error_sum += size / units_in_one;
      signed_sum += at.error / units_in_one * (value.negative ? -1 : 1);
      const bool is_normal = value.binade >= Traits::emin;
      const auto leading =
          static_cast<std::int64_t>((is_normal ? value.high : Dyadic::top_bit) >> 66);
      const double ulps = static_cast<double>(leading) * power_of_two(Traits::precision - 62);
      const int exponent = std::max(value.binade, Traits::emin) - Traits::fraction_width;
      absolute.offer(cases, i, error * ulp_of<F>(exponent));
      relative.offer(cases, i, error / ulps);
    }
    worst.add_to(tally.worst, cases);
    absolute.add_to(tally.measures.absolute, cases);
    relative.add_to(tally.measures.relative, cases);
    tally.histogram[0] += count - unusual - above_half;
    tally.measures.inputs += count - unusual;
    tally.measures.error_sum += error_sum;
    tally.measures.signed_sum += signed_sum;
  }

  std::uint64_t take_exact_calls() override {
    return ColumnJudge::take_exact_calls() + scalar_.take_exact_calls();
  }

 private:
  using Traits = FormatTraits<F>;
  using Memory = typename ScalarJudge<F>::Memory;
  using Bits = FPBits<F>;
  using Word = typename Bits::Word;

  /// Errors and fractions are whole numbers of these ULPs.
  static constexpr int unit_bits = 44;
  static constexpr double unit = 0x1p-44;
  static constexpr std::uint64_t half = std::uint64_t{1} << (unit_bits - 1);

  struct Rules {
    /// By the sign: what is added to the fraction before it is cut off, but for a tie's odd bit.
    std::array<std::uint64_t, 2> bias;
    std::uint64_t odd_bit;
    /// By the sign: the correct magnitude beyond overflow.
    std::array<Word, 2> overflowed;
    /// In units. A fraction is sure if it is at least `margin` from a boundary.
    std::uint64_t margin;
    std::int64_t most_error;
    bool takes_misrounded;
  };

  /// A result beside its value. The rest holds only if it `is_sure`.
  struct Placed {
    bool is_sure;
    /// Its magnitude minus the value's, in units; and its encoding minus the correct one.
    std::int64_t error = 0;
    std::int64_t deviation = 0;
  };

  [[nodiscard]] bool are_exact(std::span<const Dyadic> values, const F* results) const {
    for (const Dyadic& value : values) {
      const Dyadic result = Dyadic::of(*results++);
      const bool is_exact = result == value
                                ? result.negative == value.negative
                                : is_nan(result) && is_nan(value) && !has_prescribed_nans_;
      if (!is_exact) return false;
    }
    return true;
  }

  [[gnu::noinline]] [[nodiscard]] Rules rules_for(const ValuedCalls& calls, Mode mode) const {
    Rules rules{};
    for (const bool negative : {false, true}) {
      const bool is_outward = mode.rounding == (negative ? Rounding::down : Rounding::up);
      rules.bias[negative] = mode.rounding == Rounding::nearest ? half - 1
                             : is_outward                       ? 2 * half - 1
                                                                : 0;
      const Reference<F> huge{.negative = negative, .exponent = Traits::emax + 1};
      rules.overflowed[negative] = correct_result(huge, mode.rounding).magnitude();
    }
    rules.odd_bit = mode.rounding == Rounding::nearest ? 1 : 0;
    rules.margin = calls.margin == 0 ? 0 : static_cast<std::uint64_t>(calls.margin / unit) + 2;
    // Of the two tolerances only the relative one is used, at a binade's start, where it is least.
    Thresholds::Bound met = Thresholds::for_lanes(limit_, mode.rounding, stand_in_tolerance).met;
    met.absolute = 0;
    rules.most_error = static_cast<std::int64_t>(
        std::min(met.at(0, power_of_two(Traits::fraction_width)), max_sharp_error) / unit);
    rules.takes_misrounded =
        calls.are_alike && !limit_.correctly_rounded && limit_.metric != Metric::opencl &&
        !may_be_excused(operation_, Cases(operation_, calls).at(calls.values.size() - 1).input,
                        mode);
    return rules;
  }

  [[nodiscard]] Placed place(const Dyadic& value, Bits result, const Rules& rules) const {
    const bool has_sign = result.is_negative() == value.negative;
    const Word given = result.magnitude();
    Word cut = 0;
    std::uint64_t fraction = 1;
    if (value.binade >= Traits::emin && value.binade <= Traits::emax) [[likely]] {
      // The significand's leading bit adds to the exponent field.
      cut = (static_cast<Word>(value.binade - Traits::emin) << Traits::fraction_width) +
            static_cast<Word>(value.high >> (128 - Traits::precision));
      const UInt128 rest = value.high << Traits::precision | value.low >> (128 - Traits::precision);
      const bool has_more = (rest << unit_bits | value.low << Traits::precision) != 0;
      fraction = static_cast<std::uint64_t>(rest >> (128 - unit_bits)) | std::uint64_t{has_more};
    } else if (!is_finite(value)) {
      if (!value.is_known()) return {false};
      return {is_nan(value) ? result.is_nan() && !has_prescribed_nans_
                            : has_sign && result.is_inf()};
    } else if (is_zero(value) || value.binade > 0) {
      return {has_sign && given == (is_zero(value) ? 0 : rules.overflowed[value.negative])};
    } else if (value.binade >= Traits::min_ulp_exponent - unit_bits) {
      return {false};
    }
    const auto up = static_cast<std::int64_t>((fraction + rules.bias[value.negative] +
                                               (static_cast<std::uint64_t>(cut) & rules.odd_bit)) >>
                                              unit_bits);
    const auto steps = static_cast<std::int64_t>(given - cut);
    // A wrong zero may be a flush, and the largest number may round to an infinity.
    const bool is_near = given - cut + 64 <= 128 && cut < Bits::beyond_finite - 1;
    const bool in_binade = ((given ^ cut) >> Traits::fraction_width == 0) & (cut != 0);
    const bool is_clear = ((fraction + rules.margin) & (half - 1)) >= 2 * rules.margin || cut == 0;
    if (!(has_sign & is_near & is_clear & (in_binade | (steps == up)))) return {false};
    return {true, steps * (std::int64_t{1} << unit_bits) - static_cast<std::int64_t>(fraction),
            steps - up};
  }

  static void add_inaccurate(const Cases& cases, std::size_t i, std::int64_t deviation,
                             Tally& tally) {
    const Encoding first = cases.first_argument(i);
    Finding& found = tally.of(Outcome::inaccurate);
    ++found.count;
    if (first <= found.first.first_argument()) [[unlikely]]
      found.add(0, cases.at(i));
    const auto weight = static_cast<std::uint32_t>(2 * deviation + 1);
    tally.fingerprint[0] += weight;
    tally.fingerprint[1] += weight * static_cast<std::uint32_t>(first);
  }

  [[gnu::noinline]] void add_unusual(const ValuedCalls& calls, std::size_t i, Mode mode,
                                     Tally& tally, ErrorSink* sink) {
    const Case one = Cases(operation_, calls).at(i);
    const Dyadic& value = calls.values[i];
    const Reference<F> exact = reference_of<F>(value);
    // A value below a quarter of the smallest number is surely not zero.
    if (value.is_known() && !(has_prescribed_nans_ && is_nan(value)) &&
        (calls.margin == 0 || std::abs(exact.offset) > calls.margin || exact.halves == 0)) {
      const Verdict found = scalar_.verdict(one.input, one.result, mode, exact, stand_in_tolerance);
      if (!exact.is_huge() || !found.is_misrounded()) return add_case(one, found, tally, sink);
    }
    Judge& mpfr = has_prescribed_nans_ ? *mpfr_ : scalar_;
    add_case(one, mpfr.verdict(one.input, one.result, mode), tally, sink);
  }

  Limit limit_;
  ScalarJudge<F> scalar_;
  bool has_prescribed_nans_;
};

}  // namespace

std::unique_ptr<ValueJudge> value_judge_for(const Operation& operation, const Limit& limit,
                                            std::size_t modes) {
  const Type type = operation.result_type();
  if (type.is_integer()) return std::make_unique<IntegerValueJudge>(operation, limit);
  return visit_format_of_width<16, 128>(
      type.format(), [&]<Format F>(F) -> std::unique_ptr<ValueJudge> {
        return std::make_unique<NumberValueJudge<F>>(operation, limit, modes);
      });
}

}  // namespace fpmath::inline verdict
