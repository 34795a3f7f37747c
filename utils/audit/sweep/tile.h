// One job of a grid's sweep.
#pragma once

#include <span>
#include <vector>

#include "fpmath/utils/audit/sweep/run_judge.h"
#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Consecutive encodings of the first argument, each with the same combinations of the others.
struct Tile {
  Encoding first;
  std::uint64_t count;
  /// The combinations are numbered, with the last argument changing fastest.
  std::uint64_t first_combination;
  std::uint64_t combinations;

  [[nodiscard]] Encoding last() const { return first + (count - 1); }
  [[nodiscard]] std::uint64_t inputs() const { return count * combinations; }
};

/// The combinations of the arguments after the first, by their numbers.
class Combinations {
 public:
  /// Both outlive this.
  Combinations(const Subject& subject, std::span<const Range> ranges);

  /// Its first argument is 0.
  [[nodiscard]] Input operator[](std::uint64_t number) const;
  /// The last argument that has more than one value, or 0. Neighbouring numbers differ in it.
  [[nodiscard]] int fastest() const { return fastest_; }
  /// The combinations from this number on, `most` at the most, as far as they make one run. Its
  /// first argument is 0. Neighbouring numbers must stand for neighbouring combinations.
  [[nodiscard]] Run run_from(std::uint64_t number, std::uint32_t most) const;

 private:
  const Operation& operation_;
  std::span<const Range> ranges_;
  /// At most 2^32.
  std::uint64_t count_;
  std::uint64_t step_ = 1;
  int fastest_ = 0;
};

/// The combinations that are mixed among neighbouring calls, so that no lane can get by with the
/// arguments of another. If it is above 1, neighbouring numbers stand for distant combinations.
[[nodiscard]] std::uint32_t combinations_mixed(const Subject& subject);

/// A tally for each mode. `ranges` has one for each argument, and the tile fewer than 2^32 inputs.
[[nodiscard]] std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                            const Tile& tile, bool mpfr_only);

}  // namespace fpmath::inline audit
