// Judges results against MPFR, by the same definitions as `fpmath audit`.
#pragma once

#include <string>

#include "fpmath/testing_operations.h"
#include "fpmath/utils/testing/checks.h"

namespace fpmath::testing {

namespace mpfr {

#define FPMATH_ENUMERATOR(NAME) NAME,
enum class Operation {
  FPMATH_OPERATIONS(FPMATH_ENUMERATOR)
  // LLVM libc's spellings.
  Abs = Fabs,
  RemQuo = Remquo,
  RoundEven = Roundeven,
};
#undef FPMATH_ENUMERATOR

using fpmath::testing::ForceRoundingMode;
using fpmath::testing::RoundingMode;

}  // namespace mpfr

/// While one lives, failures name this library and give the command that repeats the call.
/// Create it before any thread that matches.
class NamedLibrary {
 public:
  /// `spec` is what `--lib` takes.
  explicit NamedLibrary(std::string spec, std::string version = "");
  ~NamedLibrary();
  NamedLibrary(const NamedLibrary&) = delete;
  NamedLibrary& operator=(const NamedLibrary&) = delete;

  /// The newest that lives, or null.
  [[nodiscard]] static const NamedLibrary* current();
  [[nodiscard]] const std::string& spec() const { return spec_; }
  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  std::string spec_;
  std::string version_;
  const NamedLibrary* outer_;
};

namespace detail {

/// The thread's denormal mode, unless the test did not ask for it. Flushing that a library turned
/// on before `main` counts only while a `ModifyMXCSR` lives.
[[nodiscard]] Denormals denormals_of_test();

/// The correctly rounded result always matches, and up to a `tolerance` of 0.5 nothing else does.
/// A zero of the wrong sign never matches. The denormal mode is `denormals_of_test`.
[[nodiscard]] Result match_numbers(mpfr::Operation operation, const Numbers& arguments,
                                   const Numbers& results, double tolerance, Rounding rounding);

/// In `Matcher().match(...)` it is made before the arguments are evaluated, and so sees whether the
/// subject's call changes the denormal mode. Later matches would take that mode for the test's.
class Matcher {
 public:
  /// A bare `{x, y}` has the type of the result.
  template <typename Out, typename In = mpfr::BinaryInput<Out>>
  [[nodiscard]] Result match(mpfr::Operation operation, In input, Out output, double tolerance,
                             RoundingMode mode = RoundingMode::Nearest) const {
    if (const ControlState now = control_state();
        now != before_ && mode_of(now).denormals != mode_of(before_).denormals) {
      return ::testing::AssertionFailure()
             << "the call sets denormals to " << name(mode_of(now).denormals)
             << ", and does not restore that";
    }
    return match_numbers(operation, Numbers(&input), Numbers(&output), tolerance,
                         rounding_of(mode));
  }

 private:
  ControlState before_ = control_state();
};

void store_correct(mpfr::Operation operation, const Numbers& arguments, const Numbers& results,
                   Rounding rounding);

}  // namespace detail

namespace mpfr {

/// The correctly rounded result. Throws if the operation has no form with these types.
template <typename Out, typename In>
[[nodiscard]] Out correct(Operation operation, In input,
                          RoundingMode mode = RoundingMode::Nearest) {
  Out output{};
  detail::store_correct(operation, detail::Numbers(&input), detail::Numbers(&output),
                        rounding_of(mode));
  return output;
}

}  // namespace mpfr
}  // namespace fpmath::testing
