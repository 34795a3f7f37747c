// The definitions for vector_abi.h. They use no inline function that does any work, since the
// linker might give its AVX form to the whole program.
#pragma once

#include <cstring>

#include "fpmath/utils/subject/abi/vector_abi.h"

namespace fpmath::inline subject {

template <std::size_t Bytes>
struct RegisterVector {
  // GCC ignores a dependent size in an alias declaration.
  // NOLINTNEXTLINE(modernize-use-using)
  typedef float Type __attribute__((vector_size(Bytes), may_alias));
};

template <typename Vector>
void call_on_vectors(void* entry, const Batch& batch, std::size_t bytes) {
  using V = typename Vector::Type;
  const auto* x = static_cast<const char*>(batch.arguments[0]);
  const auto* y = static_cast<const char*>(batch.arguments[1]);
  // A function of two vectors ignores the third.
  const auto* z = static_cast<const char*>(batch.arguments[2] ? batch.arguments[2] : y);
  auto* results = static_cast<char*>(batch.results[0]);
  for (std::size_t i = 0; i < bytes; i += sizeof(V)) {
    V a;
    std::memcpy(&a, x + i, sizeof a);
    if (y == nullptr) {
      a = reinterpret_cast<V (*)(V)>(entry)(a);
    } else {
      V b;
      V c;
      std::memcpy(&b, y + i, sizeof b);
      std::memcpy(&c, z + i, sizeof c);
      a = reinterpret_cast<V (*)(V, V, V)>(entry)(a, b, c);
    }
    std::memcpy(results + i, &a, sizeof a);
  }
}

template <std::size_t VectorBytes>
void call_with_frame(void* entry, VectorFrame& frame, bool returns_struct) {
  using V = typename RegisterVector<VectorBytes>::Type;
  static_assert(sizeof(V) == VectorBytes);
  struct Pair {
    V x, y;
  };
  const auto* v = reinterpret_cast<const V*>(frame.vectors.data());
  constexpr std::size_t n = sizeof(VectorSlot) / sizeof(V);
  if (returns_struct) {
    const Pair pair = reinterpret_cast<Pair (*)(V)>(entry)(v[0]);
    std::memcpy(frame.results[0].data(), &pair.x, sizeof(V));
    std::memcpy(frame.results[1].data(), &pair.y, sizeof(V));
    return;
  }
  const V value = reinterpret_cast<V (*)(V, V, V, V, V, V, V, V, V, void*, void*)>(entry)(
      v[0], v[n], v[2 * n], v[3 * n], v[4 * n], v[5 * n], v[6 * n], v[7 * n], v[8 * n],
      frame.pointers[0], frame.pointers[1]);
  std::memcpy(frame.returned->data(), &value, sizeof value);
}

template <std::size_t VectorBytes>
void call_with_stack(void* entry, int stack_byte, VectorSlot& result) {
  using V = typename RegisterVector<VectorBytes>::Type;
  struct Stack {
    V x, y, z;
  } stack;
  V v;
  std::memset(&stack, stack_byte, sizeof stack);
  std::memset(&v, 0x3f, sizeof v);
  v = reinterpret_cast<V (*)(V, V, V, Stack)>(entry)(v, v, v, stack);
  std::memcpy(result.data(), &v, 16);
}

template <std::size_t Bytes>
constexpr VectorCalls calls_of_width{call_on_vectors<RegisterVector<Bytes>>, call_with_frame<Bytes>,
                                     call_with_stack<Bytes>};

}  // namespace fpmath::inline subject
