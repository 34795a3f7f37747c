// A mathematical function, as a run-time value. functions.cpp has the table of those with a name.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "fpmath/utils/oracle/functions/quick.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/oracle/types/special_case.h"

namespace fpmath::inline oracle {

class Ball;
class Expression;
class Series;

struct Interval {
  double low;
  double high;
};

/// A function's form where it oscillates too fast for polynomials. For t = |x| >= `from`, it is
/// the sign for that side times the shape at θ = rate * t + offset + phase(t), in half turns.
struct Oscillation {
  enum class Shape {
    /// amplitude(t) * sin(πθ).
    sine,
    /// tan(πθ).
    tangent,
    /// amplitude(t) - log |sin(πθ)|.
    log_sine,
    /// Below 2^-200, with the sign of sin(πθ).
    vanishing,
  };

  Shape shape = Shape::sine;
  /// 0 where there is no such form.
  double from = 0;
  /// For x > 0 and x < 0. A sign is 0 where the form does not hold.
  int positive_sign = 0;
  int negative_sign = 0;
  /// Whether the rate is 1/π rather than 1.
  bool radians = false;
  /// A multiple of 1/4.
  double offset = 0;
  /// Null means 1, and 0. Each may be off by `form_error`: the amplitude relatively. That error
  /// falls at least as fast as t^-8.
  Series (*amplitude)(const Series& t) = nullptr;
  Series (*phase)(const Series& t) = nullptr;

  static constexpr double form_error = 0x1p-84;
};

/// What the C standard asks of a function.
enum class CRules {
  /// Special values, flags and errno.
  special_cases,
  /// Those, and the correct result in every rounding mode.
  exact,
  /// As `exact`, but it does not raise inexact.
  exact_without_inexact,
  /// The correct result and no flag, even for a signalling NaN.
  quiet,
  /// Annex G's special values and flags.
  complex,
  /// Nothing: it is POSIX's or BSD's.
  none,
};

/// When an integer result is right.
enum class Match {
  equal,
  /// Any value other than 0 is as good as 1.
  truth,
  /// It has the sign and the three low bits of the exact value, or is 0 with those bits.
  low_bits,
  /// As `low_bits`, with the seven that OpenCL asks for.
  seven_low_bits,
  /// An infinite or NaN value stands for the ends of the type that C allows `ilogb`.
  exponent,
  /// The exact value is any real number, and the result is the type's nearest integer in the
  /// direction of the rounding mode.
  rounded,
};

/// The device libraries that have a function built in, as bits of a set.
enum Devices : unsigned {
  /// In binary32 and binary64.
  in_cuda = 1,
  /// `hexp`, in both 16-bit formats.
  in_cuda_half = 2,
  /// `__expf`.
  in_cuda_fast = 4,
  in_hip = 8,
  in_hip_native = 16,
  in_opencl = 32,
  in_opencl_native = 64,
};

/// What an `Evaluator` is told.
struct Call {
  /// Exact.
  std::array<mpfr_srcptr, max_arguments> arguments;
  const Input& encodings;
  const Signature& signature;
  /// The subject's mode. Only a function that sets `reads_rounding` may use it.
  Rounding rounding;

  [[nodiscard]] mpfr_srcptr operator[](std::size_t i) const { return arguments[i]; }
};

/// Computes a function as MPFR's functions do: it rounds correctly, and returns the sign of the
/// error. For an integer result, a NaN says that C leaves it open.
class Evaluator {
 public:
  Evaluator() = default;
  /// From a function of (mpfr_ptr, const Call&, mpfr_rnd_t), or one like MPFR's of up to three
  /// numbers.
  template <typename Callable>
  Evaluator(Callable f) {
    using X = mpfr_srcptr;
    if constexpr (std::is_invocable_v<Callable, mpfr_ptr, const Call&, mpfr_rnd_t>) {
      compute_ = std::move(f);
    } else if constexpr (std::is_invocable_v<Callable, mpfr_ptr, X, mpfr_rnd_t>) {
      compute_ = [f](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) { return f(y, x[0], mode); };
    } else if constexpr (std::is_invocable_v<Callable, mpfr_ptr, X, X, mpfr_rnd_t>) {
      compute_ = [f](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) { return f(y, x[0], x[1], mode); };
      prototype_ = "T(T, T)";
    } else {
      compute_ = [f](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
        return f(y, x[0], x[1], x[2], mode);
      };
      prototype_ = "T(T, T, T)";
    }
  }

  int operator()(mpfr_ptr result, const Call& call, mpfr_rnd_t mode) const {
    return compute_(result, call, mode);
  }
  /// The prototype that goes with its number of arguments.
  [[nodiscard]] std::string_view prototype() const { return prototype_; }

 private:
  std::function<int(mpfr_ptr, const Call&, mpfr_rnd_t)> compute_;
  std::string_view prototype_ = "T(T)";
};

/// A function of a series of degree 1 in the first argument, while the others are fixed. The
/// result must not be finite where the function is not smooth.
class Expansion : public std::function<Series(const Series& x, std::span<const Ball> others)> {
 public:
  Expansion() = default;
  /// `f` takes `x`, or `x` and `others`.
  template <typename Callable>
  Expansion(Callable callable)
      : function([f = std::move(callable)](const auto& x, std::span<const Ball> others) {
          if constexpr (std::is_invocable_v<Callable, decltype(x)>) {
            return f(x);
          } else {
            return f(x, others);
          }
        }) {}
};

/// A function with one real result. A C function with several results has one for each.
struct Function {
  /// The C name of the binary64 form.
  std::string name{};
  /// The end of the name, if the format's suffix goes before it, as in `lgammaf_r`.
  std::string_view ending{};
  /// Where there are several results: this one's name, and its place among them.
  std::string_view output{};
  int result_index = 0;
  /// The function whose values it has, if any: `log1p` for `logp1`, and `sin` or `cos` for
  /// `sincos`.
  std::string same_as{};
  Evaluator value{};
  /// As `Signature` takes it.
  std::string_view prototype = value.prototype();
  /// The prototype before C23, if that was another.
  std::string_view older_prototype{};
  /// The values that its integer arguments are tested on, if not all.
  std::vector<Interval> integers{};
  Match match = Match::equal;
  /// Where the value is a NaN, the encoding that it must have. It is told the first argument, and
  /// all the encodings. Without it, any NaN is right.
  std::function<Encoding(const Call&)> nan_result{};
  /// Whether it only takes its argument to another type. C leaves an integer result open where the
  /// rounded value does not fit.
  bool is_conversion = false;
  /// Whether a signalling NaN must give what a quiet one gives.
  bool ignores_signaling = false;
  /// Whether the exact value depends on the rounding mode, as that of `rint` or `x - x` does.
  bool reads_rounding = false;
  /// Without one of these three, every input goes to MPFR.
  Quick quick = Quick::none;
  Expansion series{};
  /// A function of all the arguments, of which a real one has degree 1 and the others are constant.
  /// None is zero. It serves the arguments that `series` does not.
  std::function<Series(std::span<const Series>)> series_of_any{};
  /// Whether the values at two inputs of one binade, whose numbers are `spacing` apart, bound the
  /// values at the inputs between; if both are NaN, so must all be. Without it, that is not known.
  std::function<bool(Interval inputs, double spacing)> monotone{};
  /// Whether that holds in the second argument's binade of this spacing, beside this first one.
  /// These two and the oscillation are the facts that the certified oracle takes on trust.
  bool (*monotone_in_second)(double first, double spacing) = nullptr;
  Oscillation oscillation{};
  /// A power of two by which |x| may be reduced without changing the result's bits, or 0.
  double period = 0;
  /// The range named `core`: the arguments that programs mostly pass.
  Interval core{-10, 10};
  CRules rules = CRules::special_cases;
  /// The first that fits holds.
  std::vector<SpecialCase> special_cases{};
  /// A set of `Devices`.
  unsigned devices = 0;
  /// Where a C name is not `name` and the format's suffix.
  std::vector<std::pair<FormatId, std::string_view>> irregular_names{};
  /// What `value` and `series` come from, if it is not an entry of the table.
  std::shared_ptr<const Expression> expression{};

  /// Whether C prescribes every result.
  [[nodiscard]] bool is_exact() const {
    return rules == CRules::exact || rules == CRules::exact_without_inexact ||
           rules == CRules::quiet;
  }
  /// Whether its result has a narrower format than its arguments, as that of `fadd` has.
  [[nodiscard]] bool narrows() const { return prototype.starts_with("R("); }
  [[nodiscard]] bool is_monotone(Interval inputs, double spacing) const {
    return monotone && monotone(inputs, spacing);
  }
};

/// The results of one C function follow each other.
[[nodiscard]] std::span<const Function> all_functions();

}  // namespace fpmath::inline oracle
