// Tries every rule on one function, at given inputs.
#pragma once

#include "fpmath/utils/conform/conform.h"

namespace fpmath::inline conform {

struct RuleInputs {
  std::vector<Input> all;
  /// The first so many are edge cases, which also start with stale signals and with flushing on.
  std::size_t edge_count;
};

/// Adds to `reports`, which has one for each of the function's results. Its findings include those
/// about errno, whether or not the library uses that. Throws `SubjectFailure`.
void check_function(const Subject& subject, const RuleInputs& inputs,
                    std::span<const Rounding> roundings, std::span<Conformance> reports);

}  // namespace fpmath::inline conform
