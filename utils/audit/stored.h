// The forms in which inputs and tallies are stored and sent. They are written field by field, so
// that they keep their meaning when the types change. docs/internals/stored-files.md describes
// them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

[[nodiscard]] std::vector<std::uint64_t> to_words(const Tally& tally);
/// Words past the end count as zeros.
void from_words(std::span<const std::uint64_t> words, Tally& tally);

/// What identifies a list of inputs in reports and checkpoints.
[[nodiscard]] std::uint64_t hash_of_list(std::span<const Input> inputs);

}  // namespace fpmath::inline audit
