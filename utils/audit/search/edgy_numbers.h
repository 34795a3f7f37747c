// Random arguments for exact operations, which fail at whole numbers and ties.
#pragma once

#include "fpmath/utils/inputs/line.h"

namespace fpmath::inline audit {

/// Fills an array of `type` with numbers from all over a side of a box, about uniformly. One in
/// four ends in a run of zeros or ones, so that it may be whole, a tie, or beside one.
void fill_edgy(Type type, const Stretch& side, std::uint64_t seed, std::size_t count, void* array);

}  // namespace fpmath::inline audit
