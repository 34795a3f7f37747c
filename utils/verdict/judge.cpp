#include "fpmath/utils/verdict/judge.h"

#include "fpmath/utils/verdict/distance_judge.h"
#include "fpmath/utils/verdict/integer_match.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline verdict {
namespace {

/// An integer is right or wrong. Its error is the difference, and any error breaks any limit.
class IntegerJudge final : public Judge {
 public:
  IntegerJudge(const Operation& operation, const Limit& limit)
      : operation_(operation), type_(operation.result_type()), limit_(limit) {}

  Verdict verdict(const Input& input, Encoding result, Mode mode) override {
    const double error = error_at(input, result, mode.rounding);
    if (error == 0 || operation_.ruling(input).any_result) return {};
    if (flushes_inputs(mode.denormals) &&
        any_flushed_input(operation_, input, [&](const Input& read) {
          return error_at(read, result, mode.rounding) == 0;
        })) {
      return {.outcome = Outcome::flushed};
    }
    const bool breaks = limit_for_call(limit_, operation_, input).is_set();
    const Encoding right = correct(input, mode.rounding);
    const Int128 value = type_.integer_value(right);
    return {.outcome = Outcome::inaccurate,
            .breach = breaks ? Breach::yes : Breach::no,
            .error = error,
            .deviation = static_cast<std::uint32_t>(result - right),
            .is_low = type_.integer_value(result) < value,
            .size = std::abs(static_cast<double>(value))};
  }

  Encoding correct(const Input& input, Rounding rounding) override {
    const ExactInteger found = exact(input, rounding);
    const Encoding top = Encoding{1} << (type_.width() - 1);
    if (found.special != 0 && operation_.function->match == Match::exponent) {
      return found.special > 0 ? top - 1 : top;
    }
    return static_cast<Encoding>(found.value) & (2 * top - 1);
  }

 private:
  ExactInteger exact(const Input& input, Rounding rounding) {
    ++exact_calls_;
    Real value = exact_value(operation_, input, 127, rounding);
    if (mpfr_number_p(value) == 0) return ExactInteger(mpfr_get_d(value, MPFR_RNDN));
    ExactInteger found;
    found.value = take_nearest_integer(value);
    return found;
  }

  double error_at(const Input& input, Encoding result, Rounding rounding) {
    const ExactInteger found = exact(input, rounding);
    if (matches(operation_.function->match, type_, result, found)) return 0;
    if (found.special != 0) return infinite_error;
    return std::abs(static_cast<double>(type_.integer_value(result) - found.value));
  }

  const Operation& operation_;
  Type type_;
  Limit limit_;
};

/// Judges as `numbers` does, but wants the NaN that `Function::nan_result` gives.
class NanBitsJudge final : public Judge {
 public:
  NanBitsJudge(const Operation& operation, const Limit& limit, std::unique_ptr<Judge> numbers)
      : operation_(operation), limit_(limit), numbers_(std::move(numbers)) {}

  Verdict verdict(const Input& input, Encoding result, Mode mode) override {
    const Verdict found = numbers_->verdict(input, result, mode);
    exact_calls_ += numbers_->take_exact_calls();
    if (found.is_misrounded() || !is_nan(result) || operation_.ruling(input).any_result)
      return found;
    const Encoding wanted = correct(input, mode.rounding);
    if (result == wanted) return found;
    const bool breaks = limit_for_call(limit_, operation_, input).is_set();
    return {Outcome::inaccurate, breaks ? Breach::yes : Breach::no, infinite_error,
            static_cast<std::uint32_t>(result - wanted)};
  }

  Encoding correct(const Input& input, Rounding rounding) override {
    const Encoding number = numbers_->correct(input, rounding);
    if (!is_nan(number)) return number;
    const Real x = operation_.argument_type().exact(input[0]);
    return operation_.function->nan_result({{x.get()}, input, operation_.signature, rounding});
  }

 private:
  [[nodiscard]] bool is_nan(Encoding x) const { return operation_.result_type().is_nan(x); }

  const Operation& operation_;
  Limit limit_;
  std::unique_ptr<Judge> numbers_;
};

}  // namespace

std::unique_ptr<Judge> judge_for(const Operation& operation, const Limit& limit) {
  if (operation.is_judged_by_distance()) return distance_judge(operation, limit);
  const Type type = operation.result_type();
  if (type.is_integer()) return std::make_unique<IntegerJudge>(operation, limit);
  auto judge = visit_any_format(type.format(), [&]<Format F>(F) -> std::unique_ptr<Judge> {
    return std::make_unique<ScalarJudge<F>>(operation, limit);
  });
  const Specials specials = layout_of(type.format()).specials;
  const bool has_choice_of_nans = specials == Specials::ieee || specials == Specials::top_nan;
  if (!operation.function->nan_result || !has_choice_of_nans) return judge;
  return std::make_unique<NanBitsJudge>(operation, limit, std::move(judge));
}

bool is_left_open(const Operation& operation, const Input& input, Mode mode) {
  if (operation.ruling(input).any_result) return true;
  if (!operation.result_type().is_integer() || operation.is_judged_by_distance() ||
      operation.function->match == Match::exponent)
    return false;
  const auto has_no_value = [&](const Input& read) {
    const Real value = exact_value(operation, read, 127, mode.rounding);
    return mpfr_number_p(value.get()) == 0;
  };
  return has_no_value(input) ||
         (flushes_inputs(mode.denormals) && any_flushed_input(operation, input, has_no_value));
}

bool is_same_result(const Operation& operation, const Input& input, Mode mode, Encoding one,
                    Encoding other) {
  if (one == other) return true;
  const Type type = operation.result_type();
  if (type.is_nan(one) && type.is_nan(other)) return true;
  if (operation.function->match == Match::truth && one != 0 && other != 0) return true;
  return is_left_open(operation, input, mode);
}

}  // namespace fpmath::inline verdict
