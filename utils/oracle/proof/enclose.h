#pragma once

#include <cstddef>
#include <cstdint>

#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

/// SIMD kernels work on whole groups of this many elements, which every target's vector divides.
inline constexpr std::size_t simd_group = 16;

/// `Block::stand_in` with SIMD, for `count` inputs from `first`, in a block that is neither
/// constant nor left to MPFR. It may write up to the next multiple of `simd_group`.
/// A target without FMA may differ in the last bits, within the block's margin.
void compute_stand_ins(const Block& block, std::uint32_t first, std::size_t count,
                       double* stand_ins);

}  // namespace fpmath::inline oracle
