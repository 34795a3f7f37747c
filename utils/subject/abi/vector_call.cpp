#include "fpmath/utils/subject/abi/vector_call.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "fpmath/utils/subject/abi/vector_abi.h"

namespace fpmath::inline subject {
namespace {

using FrameCall = void (*)(void* entry, VectorFrame& frame, bool returns_struct);

#if defined(__x86_64__)
constexpr std::array<FrameCall, 3> frame_calls{call_with_frame<16>, call_with_frame<32>,
                                               call_with_frame<64>};
#else
constexpr std::array<FrameCall, 1> frame_calls{call_with_frame<16>};
#endif

/// Sets the pointers to the results, which follow the arguments.
void point_at_results(const Signature& signature, const Convention& convention, std::size_t lanes,
                      VectorFrame& frame) {
  const std::size_t first = signature.returned() ? 1 : 0;
  frame.returned = first == 1 ? frame.results.data() : &frame.unused;
  const std::size_t in_a_vector = convention.pointer_vector_bytes / sizeof(void*);
  for (std::size_t k = first; k < signature.results().size(); ++k) {
    frame.pointers.at(k - first) = frame.results.at(k).data();
    for (std::size_t lane = 0; in_a_vector != 0 && lane < lanes; ++lane) {
      const void* address = &frame.results.at(k).at(lane * signature.results()[k].bytes());
      const std::size_t place = (k - first) * lanes + lane;
      VectorSlot& vector = frame.vectors.at(signature.arguments().size() + place / in_a_vector);
      std::memcpy(&vector.at(place % in_a_vector * sizeof address),
                  static_cast<const void*>(&address), sizeof address);
    }
  }
}

}  // namespace

BatchFunction mixed_vector_kernel(const Signature& signature, void* entry,
                                  const Convention& convention) {
  const FrameCall call = frame_calls.at(std::countr_zero(convention.vector_bytes / 16));
  const std::size_t lanes = convention.vector_bytes / signature.arguments()[0].bytes();
  return [=](const Batch& batch) {
    VectorFrame frame{};
    point_at_results(signature, convention, lanes, frame);
    for (std::size_t i = 0; i < batch.count; i += lanes) {
      const std::size_t used = std::min(lanes, batch.count - i);
      for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
        const std::size_t size = signature.arguments()[k].bytes();
        const char* from = static_cast<const char*>(batch.arguments[k]) + i * size;
        std::memcpy(frame.vectors[k].data(), from, used * size);
        for (std::size_t lane = used; lane < lanes; ++lane)
          std::memcpy(&frame.vectors[k][lane * size], from + (used - 1) * size, size);
      }
      // A result that is not stored must not look like the one before.
      for (VectorSlot& result : frame.results) result.fill('Z');
      call(entry, frame, convention.results == Convention::Results::in_struct);
      for (std::size_t k = 0; k < signature.results().size(); ++k) {
        const std::size_t size = signature.results()[k].bytes();
        std::memcpy(static_cast<char*>(batch.results[k]) + i * size, frame.results[k].data(),
                    used * size);
      }
    }
  };
}

}  // namespace fpmath::inline subject
