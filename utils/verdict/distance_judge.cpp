#include "fpmath/utils/verdict/distance_judge.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "fpmath/utils/verdict/scalar_judge.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline verdict {
namespace {

/// With this many bits of the exact value, a figure is within `usual_doubt` ULPs of the error.
constexpr mpfr_prec_t usual_bits = 192;
constexpr double usual_doubt = 0x1p-80;
/// A result plus a double times an ULP is below 2^1026 and a multiple of 2^-2148. A value that is
/// rounded to odd with more bits than that compares with every such bound as the exact one does.
constexpr mpfr_prec_t deciding_bits = 3200;
constexpr std::size_t most_known = 4096;

class DistanceJudge final : public Judge {
 public:
  DistanceJudge(const Operation& operation, const Limit& limit)
      : operation_(operation), type_(operation.result_type()), limit_(limit) {}

  Verdict verdict(const Input& input, Encoding result, Mode mode) override {
    return verdict_with(usual_bits, input, result, mode);
  }

  Verdict precise_verdict(const Input& input, Encoding result, Mode mode) override {
    const Verdict found = verdict(input, result, mode);
    if (found.undecided || found.error > 0x1p60 * usual_doubt) return found;
    const Verdict finer = verdict_with(deciding_bits, input, result, mode);
    return finer.undecided ? found : finer;
  }

  Encoding correct(const Input& input, Rounding rounding) override {
    Real value = guiding_value(operation_, input, usual_bits, rounding);
    if (type_.is_integer())
      return static_cast<Encoding>(rounded(value, rounding).first) &
             ((Encoding{1} << type_.width()) - 1);
    const Encoding first = in_format(value, Rounding::nearest);
    if (!is_number(first)) return in_format(value, rounding);
    mpfr_sub(value, value, Type(type_.format()).exact(first), MPFR_RNDN);
    return first | in_format(value, Rounding::nearest) << type_.width() / 2;
  }

 private:
  /// One call, and its result as a number.
  struct Given {
    const Input& input;
    Encoding encoding;
    Real number;
    Rounding rounding;
    Limit limit;
  };

  Verdict verdict_with(mpfr_prec_t bits, const Input& input, Encoding result, Mode mode) {
    const auto at = [&](const Input& read) {
      return plain_verdict(bits, {read, result, type_.exact(result), mode.rounding,
                                  limit_for_call(limit_, operation_, input)});
    };
    const Verdict found = at(input);
    if (!found.is_misrounded()) return found;
    if (found.outcome == Outcome::spurious_nan && operation_.ruling(input).nan_too) return {};
    const auto is_right = [&](const Input& read) {
      const Verdict other = at(read);
      return !other.undecided && !other.is_misrounded();
    };
    if (flushes_inputs(mode.denormals) && any_flushed_input(operation_, input, is_right))
      return {.outcome = Outcome::flushed};
    return found;
  }

  Verdict plain_verdict(mpfr_prec_t bits, const Given& given) {
    try {
      return verdict_at(value_of(given, bits), given, bits >= deciding_bits);
    } catch (const Undecidable& undecidable) {
      return on_every_side(undecidable, given);
    }
  }

  /// The modes of a batch share their values. The reference lasts until the next call.
  const Real& value_of(const Given& given, mpfr_prec_t bits) {
    // An expression reads the mode only for the sign of a zero, which may be a divisor.
    const bool differs = operation_.function->reads_rounding && given.rounding == Rounding::down;
    const Rounding rounding = differs ? Rounding::down : Rounding::nearest;
    const std::tuple key(given.input, bits, rounding);
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    if (known_.size() == most_known) known_.clear();
    ++exact_calls_;
    return known_.emplace(key, exact_value(operation_, given.input, bits, rounding)).first->second;
  }

  /// As in `ScalarJudge`: the verdict, if it is the same wherever the undecided value lies.
  Verdict on_every_side(const Undecidable& value, const Given& given) {
    if (!value.near) return {.undecided = true};
    try {
      const Verdict middle = verdict_at(*value.near, given, true);
      for (const Real& side : value.sides()) {
        const Verdict other = verdict_at(side, given, true);
        const bool same_figures =
            other.outcome == middle.outcome && bin_of(other.error) == bin_of(middle.error);
        if (other.breach != middle.breach || (!limit_.is_set() && !same_figures))
          return {.undecided = true};
      }
      return middle;
    } catch (const Undecidable&) {
      return {.undecided = true};
    }
  }

  /// `value` is rounded to odd. Unless it `decides`, a finer one is taken where an error is too
  /// near an edge of the histogram, or the limit.
  Verdict verdict_at(const Real& value, const Given& given, bool decides) {
    if (const std::optional<Verdict> special = special_verdict(value, given)) return *special;
    // The ULP is the same in all binades below these, and no pair lies above them.
    constexpr mpfr_exp_t far = 2000;
    const mpfr_exp_t binade = mpfr_zero_p(value.get()) ? -far : mpfr_get_exp(value.get()) - 1;
    const int exponent = type_.ulp_exponent(static_cast<int>(std::clamp(binade, -far, far)));
    // Rounded to odd, it compares with any double as the unrounded difference does.
    Real difference(64);
    round_to_odd(difference, mpfr_sub(difference, given.number, value, MPFR_RNDZ));
    mpfr_mul_2si(difference.get(), difference.get(), -exponent, MPFR_RNDN);
    Real size(53);
    mpfr_mul_2si(size.get(), value.get(), -exponent, MPFR_RNDN);
    Verdict found{.error = figure_of(difference),
                  .is_low = mpfr_sgn(difference.get()) < 0,
                  .ulp = std::ldexp(1, exponent),
                  .size = std::max(std::abs(mpfr_get_d(size, MPFR_RNDZ)),
                                   std::ldexp(1, type_.least_size_exponent() - exponent))};

    // An integer plus an edge has few bits, so any value decides those.
    const bool is_exact = decides || mpfr_min_prec(value) < mpfr_get_prec(value.get());
    const double doubt = usual_doubt + 0x1p-50 * found.error;
    const bool is_figure = found.error < Thresholds::largest_figure;
    if (!is_exact && type_.is_pair() && is_figure &&
        bin_of(found.error - doubt) != bin_of(found.error + doubt))
      return verdict_at(value_of(given, deciding_bits), given, true);
    if (type_.is_pair()
            ? found.error > 0.5
            : rounded(value, given.rounding).first != type_.integer_value(given.encoding)) {
      found.outcome = Outcome::inaccurate;
      found.deviation = deviation_of(given.encoding);
    }

    const Limit& limit = given.limit;
    const Thresholds thresholds = distance_thresholds(limit, exponent, usual_doubt);
    // A larger error may have been cut to fit a double, and so may the tolerances.
    bool breaks = (limit.correctly_rounded && found.is_misrounded()) ||
                  ((is_figure || !limit.has_tolerance()) &&
                   found.error > thresholds.broken.at(1, found.size));
    const bool surely_meets = is_figure && found.error + doubt <= thresholds.met.at(1, found.size);
    if (!breaks && limit.bounds_error() && !surely_meets) {
      // `exceeds_tolerances` finds its own precision.
      if (!is_exact && (is_figure || limit.max_ulp != infinite_error))
        return verdict_at(value_of(given, deciding_bits), given, true);
      breaks = exceeds_limit(difference, given);
    }
    found.breach = breaks ? Breach::yes : Breach::no;
    return found;
  }

  /// `difference` is in ULPs, and from a value that decides.
  [[nodiscard]] bool exceeds_limit(const Real& difference, const Given& given) const {
    const Limit& limit = given.limit;
    if (mpfr_zero_p(difference.get()) ||
        (limit.max_ulp != infinite_error && mpfr_cmpabs(difference, Real(53, limit.max_ulp)) <= 0))
      return false;
    return !limit.has_tolerance() ||
           exceeds_tolerances(operation_, given.input, given.encoding, limit.absolute(),
                              limit.relative(), given.rounding);
  }

  /// The verdict where the value or the result is out of range, so that they have no distance.
  [[nodiscard]] std::optional<Verdict> special_verdict(const Real& value,
                                                       const Given& given) const {
    const bool is_nan = mpfr_nan_p(value.get());
    Outcome fault = is_nan ? Outcome::missing_nan : Outcome::missing_infinity;
    if (type_.is_integer()) {
      if (operation_.function->is_conversion && !rounded(value, given.rounding).second)
        return Verdict{};
      if (mpfr_number_p(value) != 0) return std::nullopt;
    } else if (mpfr_nan_p(given.number.get())) {
      if (is_nan) return Verdict{};
      fault = Outcome::spurious_nan;
    } else if (is_number(in_format(value, Rounding::nearest))) {
      if (mpfr_number_p(given.number) != 0) return std::nullopt;
      fault = Outcome::spurious_infinity;
    } else {
      const Real wanted = Type(type_.format()).exact(in_format(value, given.rounding));
      if (mpfr_equal_p(wanted, given.number) != 0) return Verdict{};
      if (!is_nan && mpfr_inf_p(given.number.get())) fault = Outcome::spurious_infinity;
    }
    return Verdict{.outcome = fault,
                   .breach = given.limit.is_set() ? Breach::yes : Breach::no,
                   .error = infinite_error,
                   .deviation = deviation_of(given.encoding),
                   .ulp = infinite_error,
                   .size = 0};
  }

  /// The size of a difference, rounded to odd so that it keeps its side of the histogram's edges.
  static double figure_of(const Real& difference) {
    Real size(53);
    round_to_odd(size, mpfr_abs(size.get(), difference.get(), MPFR_RNDZ));
    return std::min(mpfr_get_d(size, MPFR_RNDA), std::numeric_limits<double>::max());
  }

  /// The correct integer, and whether it is the rounded value itself.
  [[nodiscard]] std::pair<Int128, bool> rounded(const Real& value, Rounding rounding) const {
    if (mpfr_nan_p(value.get())) return {0, false};
    const bool is_negative = mpfr_signbit(value.get()) != 0;
    if (mpfr_cmpabs(value, Real(53, 0x1p65)) > 0)
      return {is_negative ? type_.least() : type_.greatest(), false};
    Real whole(128);
    mpfr_rint(whole, value, mpfr_mode(rounding));
    const Int128 n = take_nearest_integer(whole);
    const Int128 held = std::clamp(n, type_.least(), type_.greatest());
    return {held, held == n};
  }

  /// The value rounded into the format of a pair's numbers.
  [[nodiscard]] Encoding in_format(const Real& value, Rounding rounding) const {
    if (type_.format() == FormatId::binary32)
      return correct_result(reference_of<float>(value), rounding).bits();
    return correct_result(reference_of<double>(value), rounding).bits();
  }
  [[nodiscard]] bool is_number(Encoding half) const {
    return std::isfinite(decode(type_.format(), half));
  }

  const Operation& operation_;
  Type type_;
  Limit limit_;
  /// The latest values, by their input, precision and mode.
  std::map<std::tuple<Input, mpfr_prec_t, Rounding>, Real> known_;
};

}  // namespace

std::unique_ptr<Judge> distance_judge(const Operation& operation, const Limit& limit) {
  return std::make_unique<DistanceJudge>(operation, limit);
}

}  // namespace fpmath::inline verdict
