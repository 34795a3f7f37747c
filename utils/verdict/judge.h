#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/verdict/verdict.h"

namespace fpmath::inline verdict {

/// Judges an operation's results by MPFR, whatever their type. A mode here is the effective one:
/// what the subject really does.
class Judge {
 public:
  Judge() = default;
  virtual ~Judge() = default;
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  [[nodiscard]] virtual Verdict verdict(const Input& input, Encoding result, Mode mode) = 0;
  /// The verdict, with an error whose leading digits are all right, however small it is.
  [[nodiscard]] virtual Verdict precise_verdict(const Input& input, Encoding result, Mode mode) {
    return verdict(input, result, mode);
  }
  /// The correctly rounded result. Where an integer is left open, 0.
  [[nodiscard]] virtual Encoding correct(const Input& input, Rounding rounding) = 0;

  /// The MPFR evaluations since the last call.
  [[nodiscard]] std::uint64_t take_exact_calls() { return std::exchange(exact_calls_, 0); }

 protected:
  std::uint64_t exact_calls_ = 0;
};

/// `operation` outlives the judge.
[[nodiscard]] std::unique_ptr<Judge> judge_for(const Operation& operation, const Limit& limit = {});

/// Whether every result is right, as for the quotient of remquo(x, 0). A function need not even
/// store such a result. For an integer this takes an MPFR evaluation.
[[nodiscard]] bool is_left_open(const Operation& operation, const Input& input, Mode mode);

/// Whether two calls on one input gave the same result, or differ only as C lets them.
[[nodiscard]] bool is_same_result(const Operation& operation, const Input& input, Mode mode,
                                  Encoding one, Encoding other);

}  // namespace fpmath::inline verdict
