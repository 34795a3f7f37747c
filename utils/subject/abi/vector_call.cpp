#include "fpmath/utils/subject/abi/vector_call.h"

#include <algorithm>
#include <cstring>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/subject/abi/vector_abi.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {
namespace {

/// What a result's pointers point into: a fence, room for a vector with gaps, and a fence.
struct alignas(64) ResultMemory {
  static constexpr std::size_t fence = 256;

  std::array<char, 2 * (fence + sizeof(VectorSlot))> bytes;

  char* start() { return &bytes[fence]; }
};

/// The calls of one function.
struct MixedCalls {
  Signature signature;
  Convention convention;
  void* entry;
  VectorCalls calls = vector_calls(convention.vector_bytes);
  std::size_t lanes = convention.vector_bytes / signature.arguments()[0].bytes();
  bool in_struct = convention.results == Convention::Results::in_struct;
  /// The results from this one on are stored through pointers.
  std::size_t first_stored = in_struct ? signature.results().size() : signature.returned() ? 1 : 0;

  /// Sets the pointers for a result, which follow the arguments. Its lanes lie `step` bytes apart.
  void point_at(char* start, std::size_t step, std::size_t result, VectorFrame& frame) const {
    frame.pointers.at(result - first_stored) = start;
    const std::size_t in_a_vector = convention.pointer_vector_bytes / sizeof(void*);
    for (std::size_t lane = 0; in_a_vector != 0 && lane < lanes; ++lane) {
      const void* address = start + lane * step;
      const std::size_t place = (result - first_stored) * lanes + lane;
      VectorSlot& vector = frame.vectors.at(signature.arguments().size() + place / in_a_vector);
      std::memcpy(&vector.at(place % in_a_vector * sizeof address),
                  static_cast<const void*>(&address), sizeof address);
    }
  }

  void load_arguments(const Batch& batch, std::size_t first, std::size_t used,
                      VectorFrame& frame) const {
    for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
      const std::size_t size = signature.arguments()[k].bytes();
      const char* from = static_cast<const char*>(batch.arguments[k]) + first * size;
      std::memcpy(frame.vectors[k].data(), from, used * size);
      for (std::size_t lane = used; lane < lanes; ++lane)
        std::memcpy(&frame.vectors[k][lane * size], from + (used - 1) * size, size);
    }
  }

  /// False if a call wrote beside what its pointers point to. With `gaps`, which needs a pointer
  /// for each lane, the lanes' results are not next to each other.
  [[nodiscard]] bool run(const Batch& batch, bool gaps) const {
    const std::vector<Type>& results = signature.results();
    VectorFrame frame{};
    frame.returned = first_stored > 0 ? frame.results.data() : &frame.unused;
    std::array<ResultMemory, max_results> memory;
    for (std::size_t k = first_stored; k < results.size(); ++k) {
      memory[k].bytes.fill(unwritten_byte);
      point_at(memory[k].start(), results[k].bytes() * (gaps ? 2 : 1), k, frame);
    }
    for (std::size_t i = 0; i < batch.count; i += lanes) {
      const std::size_t used = std::min(lanes, batch.count - i);
      load_arguments(batch, i, used, frame);
      calls.with_frame(entry, frame, in_struct);
      for (std::size_t k = 0; k < results.size(); ++k) {
        const std::size_t size = results[k].bytes();
        char* const to = static_cast<char*>(batch.results[k]) + i * size;
        // A result that is not stored must not look like the one before.
        if (k < first_stored) {
          std::memcpy(to, frame.results[k].data(), used * size);
        } else if (!gaps) {
          std::memcpy(to, memory[k].start(), used * size);
          std::memset(memory[k].start(), unwritten_byte, lanes * size);
        }
        for (std::size_t lane = 0; gaps && k >= first_stored && lane < lanes; ++lane) {
          char* const from = memory[k].start() + 2 * lane * size;
          if (lane < used) std::memcpy(to + lane * size, from, size);
          std::memset(from, unwritten_byte, size);
        }
      }
    }
    return std::all_of(memory.begin() + first_stored, memory.begin() + results.size(),
                       [](const ResultMemory& one) {
                         return one.bytes[0] == unwritten_byte &&
                                std::memcmp(one.bytes.data(), &one.bytes[1],
                                            one.bytes.size() - 1) == 0;
                       });
  }

  void run_or_blame(const Batch& batch, bool gaps) const {
    if (batch.count == 0 || run(batch, gaps)) return;
    std::size_t i = 0;
    while (i + lanes < batch.count && run(part_of(signature, batch, i, lanes), gaps)) i += lanes;
    throw SubjectFailure(
        "wrote beside the numbers that its pointers point to, in a vector from this input",
        input_at(signature, batch, i), current_mode());
  }

  /// Gaps are slow, so only a batch's first call has them.
  void operator()(const Batch& batch) const {
    const std::size_t first =
        convention.pointer_vector_bytes != 0 ? std::min(lanes, batch.count) : 0;
    run_or_blame(part_of(signature, batch, 0, first), true);
    run_or_blame(part_of(signature, batch, first, batch.count - first), false);
  }
};

}  // namespace

BatchFunction mixed_vector_kernel(const Signature& signature, void* entry,
                                  const Convention& convention) {
  return MixedCalls{signature, convention, entry};
}

}  // namespace fpmath::inline subject
