// The signed errors of results, for a plot. A tally keeps only the size of the largest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/verdict/verdict.h"

namespace fpmath::inline verdict {

struct SplitStandIns;

/// The result minus the exact value, in ULPs. An infinite error has no sign, and counts as +∞.
[[nodiscard]] constexpr double signed_error(const Verdict& verdict) {
  return verdict.is_low && verdict.error != infinite_error ? -verdict.error : verdict.error;
}

/// The least and the greatest of some numbers.
template <typename T>
struct Extremes {
  T least;
  T greatest;
};

/// Takes the signed errors of one mode's results, and sorts them into columns by their inputs.
/// Thousands of neighbouring inputs mostly share a column, so it takes only their extremes. Where
/// they do not, they are halved until they do.
///
/// The inputs of each call differ only in their first argument, and lie in one binade of it.
class ErrorSink {
 public:
  virtual ~ErrorSink() = default;

  /// One verdict for `count` consecutive inputs. An undecided one has no error.
  void add(const Input& first, const Verdict& verdict, std::uint64_t count = 1);

  /// An error for each first argument in `inputs`, but for the lanes in `left`, which are in order.
  /// `Bits` has 32 or 64 bits.
  template <typename Bits>
  void add_lanes(const Input& others, std::span<const Bits> inputs, const double* errors,
                 std::span<const std::uint16_t> left);

  /// The results that a `Binary32Comparer` has tallied: all but those that it `left`.
  void add_split(const SplitStandIns& piece, const float* results,
                 std::span<const std::uint16_t> left);

  /// Takes `count` inputs whose first arguments have encodings from that of `lowest` to `highest`.
  /// Returns false, having taken nothing, unless they are sure to share a column, as one input is.
  [[nodiscard]] virtual bool try_add(const Input& lowest, Encoding highest, std::uint64_t count,
                                     Extremes<double> errors) = 0;

  /// Says that some of the errors are `Tally::unranked`.
  virtual void note_unranked() = 0;
};

}  // namespace fpmath::inline verdict
