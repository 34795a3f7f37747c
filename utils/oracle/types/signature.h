#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline oracle {

/// `cpow` takes four numbers, and `sincos` gives two.
inline constexpr int max_arguments = 4;
inline constexpr int max_results = 2;

/// What fills the place of a result before a call, so that one which is not stored looks like no
/// zero and like no earlier result. In every format it makes a large number, and no NaN.
inline constexpr char unwritten_byte = '\xdb';

/// The encodings of a call's arguments. Those past the last are 0.
using Input = std::array<Encoding, max_arguments>;
/// The encodings of its results.
using Output = std::array<Encoding, max_results>;

/// A parameter of a C function, or what it returns.
struct Parameter {
  enum class Passing : std::uint8_t { value, const_pointer, result_pointer };

  Type type{};
  bool complex = false;
  Passing passing = Passing::value;

  /// Such as "float _Complex" or "int*".
  [[nodiscard]] std::string c_name() const;
  friend bool operator==(const Parameter&, const Parameter&) = default;
};

/// A C function's type, and the same seen as lists of plain numbers. A complex number is two, the
/// real part first. The returned value comes before the results that are stored through pointers.
class Signature {
 public:
  /// `prototype` is such as "T(T, int*)", "void(T, T*, T*)", "int(const T*, const T*)",
  /// "T(complex T)" or "R(T, T)". T is `format`, and R is `result_format`.
  Signature(std::string_view prototype, Type format, Type result_format);

  [[nodiscard]] const std::optional<Parameter>& returned() const { return returned_; }
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] const std::vector<Type>& arguments() const { return arguments_; }
  [[nodiscard]] const std::vector<Type>& results() const { return results_; }

  /// Whether it takes real numbers of one format by value, and returns one.
  [[nodiscard]] bool is_plain() const;
  /// Such as "float frexpf(float, int*)", or without a name "float(float, int*)".
  [[nodiscard]] std::string declaration(std::string_view name = "") const;

  friend bool operator==(const Signature&, const Signature&) = default;

 private:
  std::optional<Parameter> returned_;
  std::vector<Parameter> parameters_;
  std::vector<Type> arguments_;
  std::vector<Type> results_;
};

}  // namespace fpmath::inline oracle
