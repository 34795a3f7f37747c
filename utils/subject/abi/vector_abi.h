// The calls that pass vectors in registers. Which registers those are depends on the instruction
// set for which the caller's whole file is compiled, so each width has a file of its own.
#pragma once

#include <array>
#include <cstddef>

#include "fpmath/utils/subject/batch.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline subject {

using VectorSlot = std::array<char, 64>;

/// Everything that a call of any other vector function reads or writes.
struct alignas(64) VectorFrame {
  /// With AVX, `sincosf` takes its sixteen pointers in eight vectors.
  std::array<VectorSlot, 9> vectors;
  std::array<VectorSlot, max_results> results;
  VectorSlot unused;
  std::array<void*, max_results> pointers;
  /// Where the returned vector goes.
  VectorSlot* returned;
};

/// The calls for one width of vectors.
struct VectorCalls {
  /// Calls a function of up to three vectors on the first `bytes` of each column, which are whole
  /// vectors.
  void (*on_vectors)(void* entry, const Batch& batch, std::size_t bytes);
  /// As in register_call.cpp, one prototype with enough parameters calls them all. A shorter vector
  /// travels in the low part of a longer one's register.
  void (*with_frame)(void* entry, VectorFrame& frame, bool returns_struct);
  /// Passes three vectors in registers, and three on the stack that are filled with `stack_byte`.
  /// Gives the first 16 bytes of the result.
  void (*with_stack)(void* entry, int stack_byte, VectorSlot& result);
};

extern const VectorCalls vector_calls_16, vector_calls_32, vector_calls_64;

[[nodiscard]] inline const VectorCalls& vector_calls(std::size_t bytes) {
#if defined(__x86_64__)
  if (bytes == 32) return vector_calls_32;
  if (bytes == 64) return vector_calls_64;
#endif
  FPMATH_ASSERT(bytes == 16);
  return vector_calls_16;
}

}  // namespace fpmath::inline subject
