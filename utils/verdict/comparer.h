// The comparer: it sets results against their stand-ins in SIMD, sums up those whose verdict is
// beyond doubt, and names the others. It serves every format up to binary64, and errors of any
// size. comparer.cpp derives it.
#pragma once

#include <array>
#include <cstdint>

#include "fpmath/utils/verdict/stand_ins.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline verdict {

/// The results' format, and what is asked of them.
struct ComparerRules {
  FormatLayout format{};
  Rounding rounding = Rounding::nearest;
  double max_normal = 0;
  /// The correct results beyond overflow, if positive and if negative.
  std::array<double, 2> overflowed{};
  Limit limit{};
  Thresholds thresholds{};
  /// Whether any NaN is right where a NaN is.
  bool any_nan = true;
  /// Whether misrounded results are summed up too. Unset it where arguments may excuse one.
  bool takes_misrounded = true;

  template <Format F>
  [[nodiscard]] static ComparerRules of(Rounding rounding, const Limit& limit, bool any_nan) {
    const auto overflowed = [&](bool negative) {
      const Reference<F> huge{.negative = negative, .exponent = FormatTraits<F>::emax + 1};
      return correct_result(huge, rounding).to_double();
    };
    return {layout_of(FormatTraits<F>::id),
            rounding,
            FPBits<F>::max_normal().to_double(),
            {overflowed(false), overflowed(true)},
            limit,
            Thresholds::for_lanes(limit, rounding, stand_in_tolerance),
            any_nan};
  }
};

/// What the verdicts of some results add up to. Each is correct or `inaccurate`. A *lane* is an
/// index into the stand-ins.
struct LaneSummary {
  /// The first of the largest. `size` is negative if there is none.
  struct Peak {
    double size = -1;
    std::uint32_t lane = 0;
  };
  /// Some lanes, and the one of them with the lowest input.
  struct Some {
    std::uint32_t count = 0;
    std::uint32_t lane = 0;
  };

  /// The largest error in ULPs, the absolute and the relative. On entry they hold the largest that
  /// are known already, and smaller ones are not looked for.
  std::array<Peak, 3> peaks{};
  /// If set on entry, it gets the result minus the stand-in, in ULPs, for each lane that is not
  /// left out. It has room for `stand_ins_at_once`.
  double* signed_errors = nullptr;
  /// The rest is as in a tally.
  std::array<std::uint32_t, edge_count + 1> histogram{};
  Int128 error_sum = 0;
  Int128 signed_sum = 0;
  Some inaccurate{};
  std::array<std::uint32_t, 2> fingerprint{};
  Some breaches{};
  std::uint64_t last_breach = 0;

  /// The lanes that the summary leaves out.
  std::uint32_t left_count = 0;
  std::array<std::uint16_t, stand_ins_at_once> left;
};

/// Fills a summary that is new but for what it holds on entry. Vectors reach up to 7 elements past
/// the count: they read the results there, and write the stand-ins.
void compare_lanes(StandIns<float>& stand_ins, const float* results, const ComparerRules& rules,
                   LaneSummary& summary);
void compare_lanes(StandIns<double>& stand_ins, const double* results, const ComparerRules& rules,
                   LaneSummary& summary);

}  // namespace fpmath::inline verdict
