#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/oracle/types/special_case.h"

namespace fpmath::inline oracle {

struct Function;

/// A function in one format: what a C name such as `expf` stands for, or one of its results.
class Operation {
 public:
  /// `of` outlives this. `in` is the T of its prototype.
  Operation(const Function* of, FormatId in);
  /// `result_format` is the prototype's R.
  Operation(const Function* of, Type in, Type result_format, std::string c_name);

  const Function* function;
  /// The T of its prototype, and the `Type::format` of that. Only an expression's may be an
  /// integer.
  Type type;
  FormatId format;
  Signature signature;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The name, and which result is meant if there are several, such as "sincosf (cos)".
  [[nodiscard]] std::string label() const;

  [[nodiscard]] int arity() const { return static_cast<int>(signature.arguments().size()); }
  [[nodiscard]] Type argument_type(std::size_t i = 0) const { return signature.arguments()[i]; }
  [[nodiscard]] int result_index() const;
  [[nodiscard]] Type result_type() const { return signature.results()[result_index()]; }
  /// Whether its result is a pair, or an integer that stands for a real value. Such a result is no
  /// number of a format, and is judged by its distance alone: see verdict/distance_judge.h.
  [[nodiscard]] bool is_judged_by_distance() const;
  /// Whether there are rules for its flags and errno.
  [[nodiscard]] bool has_flag_rules() const {
    return !type.is_integer() && !is_judged_by_distance();
  }
  /// This and the operations for the same call's other results, in their order.
  [[nodiscard]] std::vector<Operation> outputs() const;

  /// This operation with the prototype that it had before C23, which may be this one.
  [[nodiscard]] Operation older_form() const;

  /// What the function's special cases say of a call. C's rules are not for a signalling NaN, so
  /// there a NaN is mostly right too.
  [[nodiscard]] Ruling ruling(const Input& input) const;

  /// The `Type::argument_text` of each.
  [[nodiscard]] std::vector<std::string> arguments(const Input& input) const;
  [[nodiscard]] std::string result_text(Encoding result) const {
    return result_type().text(result);
  }
  /// Such as "expf(0x1p+0)".
  [[nodiscard]] std::string call(const Input& input) const;

  friend bool operator==(const Operation&, const Operation&) = default;

 private:
  std::string name_;
};

/// Every C function in every format, each by its first result.
[[nodiscard]] std::span<const Operation> all_operations();

/// Throws `Error`, with a suggestion or the reason, if no operation has this C name.
[[nodiscard]] Operation find_operation(std::string_view c_name);

}  // namespace fpmath::inline oracle
