// MPFR's side of the operations that IEEE 754 defines exactly. Each is an `Evaluator`.
#pragma once

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline oracle::exact_values {

/// `direction` may be MPFR_RNDNA. Without one, it is the call's mode.
[[nodiscard]] Evaluator to_integer(std::optional<mpfr_rnd_t> direction);
/// What `to_integer` gives, or NaN if the type that is returned cannot hold that.
[[nodiscard]] Evaluator to_integer_type(std::optional<mpfr_rnd_t> direction);
/// (x, direction, width), or NaN if an integer of that width cannot hold it.
[[nodiscard]] Evaluator from_fp(bool is_unsigned);

/// The sum that `value` gives, with the sign that an exact zero has in the call's mode.
[[nodiscard]] Evaluator with_signed_zero(Evaluator value);

int logb(mpfr_ptr y, const Call& x, mpfr_rnd_t mode);
int significand(mpfr_ptr y, const Call& x, mpfr_rnd_t mode);
int frexp_fraction(mpfr_ptr y, const Call& x, mpfr_rnd_t mode);
int frexp_exponent(mpfr_ptr y, const Call& x, mpfr_rnd_t mode);
/// x * 2^n, for an n that may be an infinity; NaN if n is a fraction.
int scale(mpfr_ptr y, const Call& x, mpfr_rnd_t mode);
/// So many of the quotient's low bits, with its sign. One more bit says that it has others, and so
/// keeps the sign where the low ones are all 0.
[[nodiscard]] Evaluator quotient(int bits);

/// The neighbour of the first argument: toward the second if `direction` is 0, or up or down.
[[nodiscard]] Evaluator neighbour(int direction);

/// Which of two numbers a minimum or maximum takes. -0 is below +0.
struct Choice {
  bool larger;
  bool by_magnitude;
  /// Whether a number beats a NaN.
  bool prefers_numbers;
};
[[nodiscard]] Evaluator choose(Choice choice);
[[nodiscard]] Evaluator total_order(bool by_magnitude);
/// 1 if the argument is among `classes`, else 0.
[[nodiscard]] Evaluator is_among(Classes classes);

int payload(mpfr_ptr y, const Call& x, mpfr_rnd_t mode);
/// The NaN with the argument as its payload, or +0 if there is none.
[[nodiscard]] Encoding nan_with_payload(const Call& x, bool signaling);

}  // namespace fpmath::inline oracle::exact_values
