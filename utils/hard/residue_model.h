// A proved polynomial for a function's values in half ULPs, modulo 1, on a progression of inputs.
#pragma once

#include <array>
#include <optional>

#include "fpmath/utils/hard/findings.h"
#include "fpmath/utils/hard/fraction.h"
#include "fpmath/utils/oracle/types/ball.h"

namespace fpmath::inline hard {

class ResidueModel {
 public:
  /// `inputs` lie in one binade, and are at least two. With `turning`, whole half turns of that
  /// form are taken out of the stride, and the model is only as good as the form.
  ResidueModel(const Curve& curve, const Progression& inputs, int bits,
               const Oscillation* turning = nullptr);

  /// 0 if the model is of use. Otherwise about how often to halve the inputs until it is; nothing
  /// else may then be asked.
  [[nodiscard]] int halvings() const { return halvings_; }
  /// Whether twice the inputs would very likely give a model of use too.
  [[nodiscard]] bool has_room() const { return has_room_; }

  enum class Holds {
    /// No input is hard or exact.
    none,
    /// Each is.
    all,
    /// The values move so slowly that hard inputs come in long runs, which halving isolates.
    runs,
    /// Each input needs a look.
    some,
    /// Each value is at least 2^(emax+1) in size.
    overflows,
  };
  [[nodiscard]] Holds holds() const { return holds_; }

  /// A small number q > 1 such that the values move slowly along every q-th input, or 0.
  [[nodiscard]] int slow_stride() const;

  /// In the index of the input. There are at most `Scan::most_inputs`.
  [[nodiscard]] WrappedPolynomial polynomial() const;
  /// The polynomial is within this of an integer at each input with so many bits, or exact.
  [[nodiscard]] double band(int bits) const;

 private:
  static constexpr int degree = WrappedPolynomial::degree;

  /// Bounds the terms from `from` on, all over the inputs.
  [[nodiscard]] double variation(int from) const;
  [[nodiscard]] Holds classify(int bits, int precision, bool stays_even) const;

  /// The index of the middle input, which is also the largest distance from it.
  UInt128 middle_;
  /// About the middle, in units of half of the smallest ULP, and less their nearest integers.
  std::array<Ball, degree + 1> terms_;
  double remainder_ = 0;
  /// Whether some values may have an ULP twice as large.
  bool straddles_ = false;
  int halvings_ = 0;
  bool has_room_ = false;
  Holds holds_ = Holds::some;
};

}  // namespace fpmath::inline hard
