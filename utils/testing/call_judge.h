#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/testing/mpfr_match.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::testing::detail {

/// Throws `Error` for an integer that has neither 32 nor 64 bits.
[[nodiscard]] Type type_of(const Number& number);

/// Judges the calls of one function whose numbers have certain types. It needs an `OracleScope`.
class CallJudge {
 public:
  /// Throws `Error` if the function has no form with these types, or the tolerance is negative.
  CallJudge(mpfr::Operation name, const Numbers& arguments, const Numbers& results,
            double tolerance);

  /// Whether the constructor would make the same.
  [[nodiscard]] bool is_for(mpfr::Operation name, const Numbers& arguments, const Numbers& results,
                            double tolerance) const;
  [[nodiscard]] const Operation& operation() const { return outputs_.front(); }

  /// What is wrong with the results and how to see it again, or nothing.
  [[nodiscard]] std::string fault(const Numbers& arguments, const Numbers& results, Mode mode);
  /// Stores the correct results.
  void correct(const Numbers& arguments, const Numbers& results, Rounding rounding);

 private:
  /// Why the verdict does not pass, or nothing.
  [[nodiscard]] std::string cause(const Verdict& verdict, Type type, Rounding rounding) const;

  mpfr::Operation name_;
  double tolerance_;
  std::vector<Operation> outputs_;
  std::vector<std::unique_ptr<Judge>> judges_;
};

}  // namespace fpmath::testing::detail
