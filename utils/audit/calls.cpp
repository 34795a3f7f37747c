#include "fpmath/utils/audit/calls.h"

#include <cstdint>
#include <numeric>
#include <utility>

#include "fpmath/utils/subject/piece_caller.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath::inline audit {
namespace {

/// Most jobs are short, so a thread keeps its memory for the next.
thread_local std::vector<std::byte> spare_room;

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
  if (type == FormatId::x87) first = layout_of(FormatId::x87).to_memory(first);
  visit_size(type, [&]<typename Word>(Word) {
    Word* const column = static_cast<Word*>(argument(k)) + place;
    auto next = static_cast<Word>(first);
    for (std::size_t i = 0; i < count; ++i, next += step) column[i] = next;
  });
}

void Calls::add_leading_bits(int k, std::size_t count) {
  constexpr FormatLayout x87 = layout_of(FormatId::x87);
  for (UInt128& bits : std::span(static_cast<UInt128*>(argument(k)), count))
    bits = x87.to_memory(bits);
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

void self_check(const Trial& trial, std::span<const Tally> tallies, std::span<const Case> samples) {
  if (samples.empty()) return;
  SelfCheck check(trial.operation(), trial.limit);
  for (std::size_t mode = 0; mode < samples.size(); ++mode)
    check.check_job(tallies[mode], samples[mode], trial.effective(trial.modes[mode]));
}

}  // namespace fpmath::inline audit
