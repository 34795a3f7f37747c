#include "fpmath/utils/audit/calls.h"

#include <cstdint>
#include <numeric>
#include <utility>

#include "fpmath/utils/subject/piece_caller.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline audit {
namespace {

/// Most jobs are short, so a thread keeps its memory for the next.
thread_local std::vector<std::byte> spare_room;

/// Calls `visitor` with an unsigned integer of the size of the type's elements.
template <typename Visitor>
void visit_size(Type type, const Visitor& visitor) {
  switch (type.bytes()) {
    case 1: return visitor(std::uint8_t{});
    case 2: return visitor(std::uint16_t{});
    case 4: return visitor(std::uint32_t{});
    case 8: return visitor(std::uint64_t{});
    default: return visitor(UInt128{});
  }
}

/// Sets element i of `to` to element i * stride of `from`, modulo `count`; or, if `backward`, the
/// other way round.
void shuffle(Type type, const void* from, void* to, std::size_t count, std::size_t stride,
             bool backward) {
  visit_size(type, [&]<typename Word>(Word) {
    for (std::size_t i = 0, far = 0; i < count; ++i) {
      static_cast<Word*>(to)[backward ? far : i] =
          static_cast<const Word*>(from)[backward ? i : far];
      far += far + stride < count ? stride : stride - count;
    }
  });
}

}  // namespace

Calls::Calls(const Trial& trial)
    : trial_(trial), room_(std::exchange(spare_room, {})), shuffled_(trial.operation().signature) {}

Calls::~Calls() {
  if (room_.size() > spare_room.size()) spare_room = std::move(room_);
}

void Calls::reserve(std::size_t count) {
  if (count <= capacity_) return;
  const Signature& signature = trial_.operation().signature;
  room_.resize(std::max(room_.size(), room_for(signature, count, trial_.modes.size())));
  batches_ = lay_out(signature, room_, count, trial_.modes.size());
  capacity_ = count;
}

void Calls::fill(int k, std::size_t place, std::size_t count, Encoding first, unsigned step) {
  const Type type = trial_.operation().argument_type(k);
  if (type == FormatId::x87) {
    for (std::size_t i = 0; i < count; ++i)
      type.store(first + Encoding{i} * step, argument(k), place + i);
    return;
  }
  visit_size(type, [&]<typename Word>(Word) {
    Word* const column = static_cast<Word*>(argument(k)) + place;
    auto next = static_cast<Word>(first);
    for (std::size_t i = 0; i < count; ++i, next += step) column[i] = next;
  });
}

void Calls::make(std::size_t count, std::size_t mode) {
  FPMATH_ASSERT(count <= capacity_);
  batches_[mode].count = count;
  trial_.subject.call(batches_[mode], trial_.modes[mode]);
}

void Calls::make_shuffled(std::size_t count) {
  FPMATH_ASSERT(count <= capacity_);
  const Operation& operation = trial_.operation();
  // The golden ratio's multiples keep far from each other.
  auto stride = static_cast<std::size_t>(0.618034 * static_cast<double>(count));
  while (std::gcd(stride, count) != 1) ++stride;
  shuffled_.resize(count);
  for (int k = 0; k < operation.arity(); ++k)
    shuffle(operation.argument_type(k), argument(k), shuffled_.argument(k), count, stride, false);
  for (std::size_t mode = 0; mode < batches_.size(); ++mode) {
    trial_.subject.call(shuffled_.batch(), trial_.modes[mode]);
    const int own = operation.result_index();
    shuffle(operation.result_type(), shuffled_.batch().results[own], batches_[mode].results[own],
            count, stride, true);
  }
}

}  // namespace fpmath::inline audit
