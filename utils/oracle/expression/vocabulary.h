// The names that an expression may use, and what is known of each.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline oracle::expressions {

/// A name for an expression of x, y and z.
struct Definition {
  std::string_view name;
  int arity;
  std::string_view text;
  /// Whether it is a function to audit too, such as `sigmoidf`.
  bool is_entry = false;
};

/// Another way to write a call, while its first argument is strictly `inside` an interval.
struct Identity {
  std::string_view function;
  Interval inside;
  std::string_view text;
  /// Whether the function has exact values there that only MPFR would find.
  bool after_mpfr = false;
};

/// A function that is monotone on the closed interval `domain`, and NaN outside it.
struct Monotone {
  std::string_view function;
  Interval domain;
  /// Whether it magnifies the relative error of a large argument.
  bool is_steep = false;
  int direction = 1;
};

[[nodiscard]] std::span<const Definition> definitions();
[[nodiscard]] std::span<const Identity> identities();
/// Null if the function is not one.
[[nodiscard]] const Monotone* monotone_named(std::string_view function);
/// A function of one argument is NaN outside this.
[[nodiscard]] Interval domain_of(const Function& function);
/// A point at which, for every k, its k-th derivative is a whole multiple of 2^-k.
[[nodiscard]] std::optional<int> whole_derivatives_at(const Function& function);
/// Whether it oscillates within [-1, 1].
[[nodiscard]] bool is_within_one(const Function& function);
/// 1 if it is even, -1 if it is odd, and otherwise 0.
[[nodiscard]] int parity_of(const Function& function);

/// The table's functions whose values do not depend on a format or a mode, and `open_erfinv`,
/// which has a series on (-1, 1) and nothing else.
[[nodiscard]] std::span<const Function* const> callable_functions();
[[nodiscard]] bool has_mpfr(const Function& function);

}  // namespace fpmath::inline oracle::expressions
