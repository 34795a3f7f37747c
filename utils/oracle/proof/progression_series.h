// A function along evenly spaced values of one argument, as a power series.
#pragma once

#include <vector>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/types/series.h"

namespace fpmath::inline oracle {

/// Whether the function has a series in this argument.
[[nodiscard]] bool has_series_in(const Operation& operation, int argument);

[[nodiscard]] bool has_finite_arguments(const Operation& operation, const Input& input);

/// The numbers of the binade of `x` are 2^spacing apart.
[[nodiscard]] int spacing_at(Type type, Encoding x);

/// The form that holds from `x` away from zero, if it is a sine or a tangent in radians.
[[nodiscard]] const Oscillation* turning_at(const Operation& operation, Encoding x);

/// The largest denominator up to `most` of a convergent of 2^`spacing` / π. So many steps are
/// nearer to a multiple of π than any fewer.
[[nodiscard]] UInt128 resonant_stride(int spacing, UInt128 most);

/// Input number t has the argument's encoding of `centre` plus t times `stride`, within one binade.
class ProgressionSeries {
 public:
  /// `has_series_in(operation, argument)` holds, and the other arguments are finite. With
  /// `turning`, whole half turns of that form are taken out of the stride, so that it seems short
  /// if it is resonant. The series is then only as good as the form, and has the wrong sign at odd
  /// t if it `alternates`.
  ProgressionSeries(const Operation& operation, const Input& centre, int argument, UInt128 stride,
                    const Oscillation* turning);

  /// In u, where t = `index` + `scale` * u.
  [[nodiscard]] Series at(const Ball& index, const Ball& scale, slong length, slong bits) const;

  [[nodiscard]] bool alternates() const { return alternates_; }
  /// About how far the angle moves with each step, in half turns.
  [[nodiscard]] double angle_step() const { return angle_step_.upper(); }
  /// Bounds the distance from the form to the function. It is 0 without `turning`.
  [[nodiscard]] Ball form_error() const;

 private:
  const Function& function_;
  int argument_;
  const Oscillation* turning_;
  std::vector<Ball> arguments_;
  Ball step_;
  /// With `turning`, the argument is its absolute value, and the angles are in half turns.
  Ball angle_, angle_step_;
  bool is_negated_ = false;
  bool alternates_ = false;
};

}  // namespace fpmath::inline oracle
