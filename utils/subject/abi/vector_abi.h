// The calls that pass vectors in registers. Which registers those are depends on the instruction
// set for which the caller's whole file is compiled, so each width has a file of its own.
#pragma once

#include <array>
#include <cstddef>

#include "fpmath/utils/subject/batch.h"

namespace fpmath::inline subject {

/// Calls a function of up to three vectors on the first `bytes` of each column, which are whole
/// vectors.
template <std::size_t VectorBytes>
void call_on_vectors(void* entry, const Batch& batch, std::size_t bytes);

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

/// As in register_call.cpp, one prototype with enough parameters calls them all. A shorter vector
/// travels in the low part of a longer one's register.
template <std::size_t VectorBytes>
void call_with_frame(void* entry, VectorFrame& frame, bool returns_struct);

/// Passes three vectors in registers, and three on the stack that are filled with `stack_byte`.
/// Gives the first 16 bytes of the result.
template <std::size_t VectorBytes>
void call_with_stack(void* entry, int stack_byte, VectorSlot& result);

}  // namespace fpmath::inline subject
