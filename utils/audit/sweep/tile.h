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
  std::uint32_t count;
  /// The combinations are numbered, with the last argument changing fastest.
  std::uint64_t first_combination;
  std::uint32_t combinations;
};

/// The combinations that are mixed among neighbouring calls, so that no lane can get by with the
/// arguments of another. If it is above 1, neighbouring numbers stand for distant combinations.
[[nodiscard]] std::uint32_t combinations_mixed(const Subject& subject);

/// A tally for each mode. `ranges` has one for each argument.
[[nodiscard]] std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                            const Tile& tile, bool mpfr_only);

}  // namespace fpmath::inline audit
