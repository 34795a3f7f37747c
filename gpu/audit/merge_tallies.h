#pragma once

#include "fpmath/gpu/runtime.h"
#include "fpmath/gpu/wave_reduction.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath {

/// Leaves the sum of a block's tallies with its thread 0.
/// A tally is too large for registers, so the threads' tallies meet in shared memory.
template <unsigned Threads>
__device__ void merge_tallies(NarrowTally& tally) {
  // Room for more would keep some blocks of threads from running.
  constexpr unsigned room = Threads / 4;
  __shared__ wave_detail::Words<NarrowTally> handed_over[room];
#pragma unroll 1
  for (unsigned holders = Threads; holders > 1;) {
    const unsigned givers = holders > 2 * room ? room : holders / 2;
    holders -= givers;
    if (threadIdx.x - holders < givers) handed_over[threadIdx.x - holders].store(tally);
    __syncthreads();
    if (threadIdx.x < givers) {
      NarrowTally other;
      handed_over[threadIdx.x].load(other);
      tally.merge(other);
    }
    __syncthreads();
  }
}

}  // namespace fpmath
