// Both ABIs fill the floating-point registers, the integer registers and the stack independently,
// and let a caller pass more than is read. So one prototype, with enough of each, calls them all.
#include "fpmath/utils/subject/abi/register_call.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {
namespace {

#if defined(__x86_64__)
constexpr bool is_x86 = true;
#else
constexpr bool is_x86 = false;
#endif

using FloatRegister [[gnu::vector_size(16)]] = float;

/// What one call is passed, and what it returns.
struct Frame {
  std::array<FloatRegister, 4> floats;
  std::array<std::uint64_t, 4> integers;
  /// On x86-64, this struct is copied to where arguments on the stack go.
  std::array<UInt128, 4> stack;
  std::array<UInt128, 2> returned;
};

/// The calls that are prepared together. A register that is loaded just after a narrower store to
/// its place would wait for that store, which takes longer than most functions.
constexpr std::size_t calls_at_once = 16;
/// A pointer's number and the *fence* after it: known bytes, which show a stray write.
constexpr std::size_t slot_bytes = 64;
/// The fence on both sides of one call's slots.
constexpr std::size_t outer_fence_bytes = 256;

/// Everything that so many calls read or write.
struct Room {
  std::array<Frame, calls_at_once> frames;
  /// An outer fence, and then for each call a slot for each pointer and another outer fence.
  alignas(16) std::array<char, outer_fence_bytes +
                                   calls_at_once * (4 * slot_bytes + outer_fence_bytes)> memory;
};

/// `Returned` is any type that comes back in the same places as the function's.
template <typename Returned>
void call_returning(void* entry, std::span<Frame> frames) {
  using F = FloatRegister;
  using I = std::uint64_t;
  auto* const function =
      reinterpret_cast<Returned (*)(F, F, F, F, I, I, I, I, std::array<UInt128, 4>)>(entry);
  for (auto& [f, i, stack, returned] : frames) {
    const Returned value = function(f[0], f[1], f[2], f[3], i[0], i[1], i[2], i[3], stack);
    std::memcpy(returned.data(), &value, sizeof value);
  }
}

/// Where a signature's numbers lie in a `Room`, in bytes.
class CallPlan {
 public:
  CallPlan(const Signature& signature, const Convention& convention) : convention_(convention) {
    if (const auto& returned = signature.returned()) plan_return(*returned);
    for (const Parameter& parameter : signature.parameters())
      plan_parameter(convention.passed(parameter));
  }

  /// What a call did wrong through its pointers, or nothing.
  [[nodiscard]] std::string_view run(void* entry, const Batch& batch) const {
    Room room;
    const std::size_t most = std::min(batch.count, calls_at_once);
    const std::span memory(room.memory.data(),
                           slots_ == 0 ? 0 : outer_fence_bytes + most * memory_stride());
    std::ranges::fill(memory, unwritten_byte);
    for (std::size_t i = 0; i < most; ++i) {
      room.frames[i] = {};
      for (const auto& [integer, target] : pointers_)
        room.frames[i].integers[integer] =
            reinterpret_cast<std::uintptr_t>(address(room, target, i));
    }
    for (std::size_t done = 0; done < batch.count; done += calls_at_once) {
      const std::size_t count = std::min(batch.count - done, calls_at_once);
      pass_arguments(batch, done, count, room);
      call_(entry, std::span(room.frames).first(count));
      if (!take_back_arguments(room, batch, done, count)) return "wrote to its const argument";
      take_results(room, batch, done, count);
    }
    // Every byte equals the next, and so the first.
    const bool is_whole =
        memory.empty() || (memory[0] == unwritten_byte &&
                           std::memcmp(memory.data(), &memory[1], memory.size() - 1) == 0);
    return is_whole ? "" : "wrote beside the number that its pointer points to";
  }

 private:
  /// That of a number of the first call.
  struct Place {
    std::size_t at;
    Type type;

    [[nodiscard]] bool is_pointed_to() const { return at >= offsetof(Room, memory); }
  };

  [[nodiscard]] std::size_t memory_stride() const {
    return slots_ * slot_bytes + outer_fence_bytes;
  }

  [[nodiscard]] std::size_t stride_of(const Place& place) const {
    return place.is_pointed_to() ? memory_stride() : sizeof(Frame);
  }

  [[nodiscard]] char* address(Room& room, const Place& place, std::size_t call) const {
    return reinterpret_cast<char*>(&room) + place.at + call * stride_of(place);
  }

  /// Calls `visit(number, word)` for each of `count` calls, with its place in the room and in
  /// `column` from element `first` on.
  template <typename Visit>
  void for_each_call(Room& room, const Place& place, const void* column, std::size_t first,
                     std::size_t count, Visit visit) const {
    visit_size(place.type, [&]<typename Word>(Word) {
      char* number = address(room, place, 0);
      const std::size_t stride = stride_of(place);
      for (Word& word : std::span(static_cast<Word*>(const_cast<void*>(column)) + first, count)) {
        visit(number, word);
        number += stride;
      }
    });
  }

  void pass_arguments(const Batch& batch, std::size_t first, std::size_t count, Room& room) const {
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
      for_each_call(
          room, arguments_[k], batch.arguments[k], first, count,
          [](char* number, const auto& word) { std::memcpy(number, &word, sizeof word); });
    }
    for (const auto& [integer, type] : narrow_signed_) {
      for (Frame& frame : std::span(room.frames).first(count)) {
        std::uint64_t& bits = frame.integers[integer];
        bits = static_cast<std::uint64_t>(type.integer_value(type.load(&bits)));
      }
    }
  }

  /// Marks the places of the arguments behind pointers as unwritten. False if one has changed.
  [[nodiscard]] bool take_back_arguments(Room& room, const Batch& batch, std::size_t first,
                                         std::size_t count) const {
    bool are_kept = true;
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
      if (!arguments_[k].is_pointed_to()) continue;
      for_each_call(room, arguments_[k], batch.arguments[k], first, count,
                    [&](char* number, const auto& word) {
                      are_kept &= std::memcmp(number, &word, sizeof word) == 0;
                      std::memset(number, unwritten_byte, sizeof word);
                    });
    }
    return are_kept;
  }

  /// It marks their places as unwritten again.
  void take_results(Room& room, const Batch& batch, std::size_t first, std::size_t count) const {
    for (std::size_t k = 0; k < results_.size(); ++k) {
      for_each_call(room, results_[k], batch.results[k], first, count,
                    [](char* number, auto& word) {
                      std::memcpy(&word, number, sizeof word);
                      std::memset(number, unwritten_byte, sizeof word);
                    });
    }
  }

  static void add(std::vector<Place>& places, const Parameter& parameter, std::size_t at,
                  std::size_t stride) {
    places.push_back({at, parameter.type});
    if (parameter.complex) places.push_back({at + stride, parameter.type});
  }

  [[nodiscard]] bool is_integer(const Parameter& parameter) const {
    return parameter.type.is_integer() || convention_.passes_encoding(parameter.type);
  }

  void plan_return(const Parameter& parameter) {
    const std::size_t size = parameter.type.bytes();
    std::size_t stride = size;
    if (is_integer(parameter)) {
      call_ = call_returning<std::uint64_t>;
    } else if (parameter.type == FormatId::x87) {
      call_ =
          parameter.complex ? call_returning<__complex__ long double> : call_returning<long double>;
    } else if (!parameter.complex || (is_x86 && size < 8)) {
      call_ = call_returning<FloatRegister>;
    } else if (is_x86 && size == 8) {
      call_ = call_returning<__complex__ double>;
    } else {
      // Two registers on AArch64. On x86-64 it is memory, whose address takes an integer register.
      call_ = call_returning<std::array<FloatRegister, 2>>;
      stride = sizeof(FloatRegister);
    }
    add(results_, parameter, offsetof(Frame, returned), stride);
  }

  void plan_parameter(const Parameter& parameter) {
    const std::size_t size = parameter.type.bytes();
    const auto take = [](std::size_t& next, std::size_t count) { return (next += count) - count; };
    const std::size_t parts = parameter.complex ? 2 : 1;
    if (parameter.passing != Parameter::Passing::value) {
      const std::size_t at = offsetof(Room, memory) + outer_fence_bytes + slot_bytes * slots_++;
      pointers_.emplace_back(integers_++, Place{at, parameter.type});
      add(parameter.passing == Parameter::Passing::const_pointer ? arguments_ : results_, parameter,
          at, size);
    } else if (is_integer(parameter)) {
      if (parameter.type.is_integer() && !parameter.type.is_unsigned() && size < 4)
        narrow_signed_.emplace_back(integers_, parameter.type);
      add(arguments_, parameter, offsetof(Frame, integers) + 8 * integers_++, 0);
    } else if (is_x86 && (parameter.type == FormatId::x87 || (parameter.complex && size == 16))) {
      add(arguments_, parameter, offsetof(Frame, stack) + 16 * take(stack_, parts), 16);
    } else {
      const bool packed = is_x86 && size < 8;
      add(arguments_, parameter, offsetof(Frame, floats) + 16 * take(floats_, packed ? 1 : parts),
          packed ? size : 16);
    }
  }

  Convention convention_;
  void (*call_)(void* entry, std::span<Frame>) = call_returning<std::uint64_t>;
  std::vector<Place> arguments_;
  std::vector<Place> results_;
  /// An integer register, and the place that it points to.
  std::vector<std::pair<std::size_t, Place>> pointers_;
  /// The integer registers whose arguments the caller must extend by their signs.
  std::vector<std::pair<std::size_t, Type>> narrow_signed_;
  /// How many of each are taken so far.
  std::size_t floats_ = 0;
  std::size_t integers_ = 0;
  std::size_t stack_ = 0;
  std::size_t slots_ = 0;
};

}  // namespace

BatchFunction register_kernel(const Signature& signature, void* entry,
                              const Convention& convention) {
  return [signature, entry, plan = CallPlan(signature, convention)](const Batch& batch) {
    const std::string_view fault = plan.run(entry, batch);
    if (fault.empty()) return;
    std::size_t i = 0;
    while (i + 1 < batch.count && plan.run(entry, part_of(signature, batch, i, 1)).empty()) ++i;
    throw SubjectFailure(std::string(fault), input_at(signature, batch, i), current_mode());
  };
}

}  // namespace fpmath::inline subject
