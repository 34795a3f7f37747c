#include "fpmath/utils/conform/result_oracle.h"

#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline conform {
namespace {

class IntegerOracle final : public ResultOracle {
 public:
  explicit IntegerOracle(const Operation& operation)
      : operation_(operation), judge_(judge_for(operation)) {}

  ExactFacts facts(const Input& input, Rounding rounding) override {
    const Real value = exact_value(operation_, input, 127, rounding);
    return {.nan = mpfr_nan_p(value.get()) != 0, .infinite = mpfr_inf_p(value.get()) != 0};
  }
  Verdict verdict(const Input& input, Encoding result, Rounding rounding) override {
    return judge_->verdict(input, result, {rounding});
  }
  Encoding correct(const Input& input, Rounding rounding) override {
    return judge_->correct(input, rounding);
  }
  bool prescribes(const Input&, Rounding) override { return true; }

 private:
  const Operation& operation_;
  std::unique_ptr<Judge> judge_;
};

/// One evaluation serves all the questions about an input, in every mode.
template <Format F>
class FloatingOracle final : public ResultOracle {
 public:
  explicit FloatingOracle(const Operation& operation)
      : operation_(operation), numbers_(operation, {}), nans_(judge_for(operation)) {}

  ExactFacts facts(const Input& input, Rounding rounding) override {
    return facts_of(numbers_.exact(input, rounding), rounding);
  }
  Verdict verdict(const Input& input, Encoding result, Rounding rounding) override {
    return judge_of(result).verdict(input, result, {rounding});
  }
  Encoding correct(const Input& input, Rounding rounding) override {
    return judge_of(numbers_.correct(input, rounding)).correct(input, rounding);
  }
  bool prescribes(const Input& input, Rounding rounding) override {
    return is_prescribed(operation_.ruling(input), numbers_.exact(input, rounding));
  }

 private:
  Judge& judge_of(Encoding result) {
    return operation_.function->nan_result && FPBits<F>::from_bits(result).is_nan() ? *nans_
                                                                                    : numbers_;
  }

  const Operation& operation_;
  ScalarJudge<F> numbers_;
  std::unique_ptr<Judge> nans_;
};

}  // namespace

std::unique_ptr<ResultOracle> result_oracle(const Operation& operation) {
  const Type type = operation.result_type();
  if (type.is_integer()) return std::make_unique<IntegerOracle>(operation);
  return visit_any_format(type.format(), [&]<Format F>(F) -> std::unique_ptr<ResultOracle> {
    return std::make_unique<FloatingOracle<F>>(operation);
  });
}

}  // namespace fpmath::inline conform
