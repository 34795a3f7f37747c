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

constexpr std::size_t fence_bytes = 32;
constexpr char unwritten = 'Z';

/// Everything that a call reads or writes.
struct Frame {
  std::array<FloatRegister, 4> floats;
  std::array<std::uint64_t, 4> integers;
  /// On x86-64, this struct is copied to where arguments on the stack go.
  std::array<UInt128, 4> stack;
  /// What pointers point to, with a fence on both sides of each.
  std::array<char, fence_bytes + 4 * (sizeof(UInt128) + fence_bytes)> memory;
  std::array<UInt128, 2> returned;
};

/// The calls that are prepared together. A register that is loaded just after a narrower store to
/// its place would wait for that store, which takes longer than most functions.
constexpr std::size_t frames_at_once = 32;

/// `Returned` is any type that comes back in the same places as the function's.
template <typename Returned>
void call_returning(void* entry, std::span<Frame> frames) {
  using F = FloatRegister;
  using I = std::uint64_t;
  auto* const function =
      reinterpret_cast<Returned (*)(F, F, F, F, I, I, I, I, std::array<UInt128, 4>)>(entry);
  for (auto& [f, i, stack, memory, returned] : frames) {
    const Returned value = function(f[0], f[1], f[2], f[3], i[0], i[1], i[2], i[3], stack);
    std::memcpy(returned.data(), &value, sizeof value);
  }
}

/// Where a signature's numbers lie in a `Frame`, in bytes.
class CallPlan {
 public:
  CallPlan(const Signature& signature, const Convention& convention) : convention_(convention) {
    if (const auto& returned = signature.returned()) plan_return(*returned);
    for (const Parameter& parameter : signature.parameters())
      plan_parameter(convention.passed(parameter));
  }

  /// False if a call wrote beside what a pointer points to.
  [[nodiscard]] bool run(void* entry, const Batch& batch) const {
    std::array<Frame, frames_at_once> room;
    const std::span frames = std::span(room).first(std::min(batch.count, frames_at_once));
    for (Frame& frame : frames) prepare(frame);
    for (std::size_t done = 0; done < batch.count; done += frames_at_once) {
      const std::span some = frames.first(std::min(batch.count - done, frames_at_once));
      pass_arguments(batch, done, some);
      call_(entry, some);
      take_results(some, batch, done);
    }
    return pointers_.empty() ||
           std::ranges::all_of(frames, [&](Frame& frame) { return has_whole_fences(frame); });
  }

 private:
  struct Place {
    std::size_t at;
    Type type;

    [[nodiscard]] char* in(Frame& frame) const { return reinterpret_cast<char*>(&frame) + at; }
  };

  void prepare(Frame& frame) const {
    frame.floats = {};
    frame.integers = {};
    frame.stack = {};
    frame.memory.fill(unwritten);
    for (const auto& [integer, target] : pointers_)
      frame.integers[integer] = reinterpret_cast<std::uintptr_t>(&frame) + target;
  }

  void pass_arguments(const Batch& batch, std::size_t first, std::span<Frame> frames) const {
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
      visit_size(arguments_[k].type, [&, place = arguments_[k]]<typename Word>(Word) {
        const Word* from = static_cast<const Word*>(batch.arguments[k]) + first;
        for (Frame& frame : frames) std::memcpy(place.in(frame), from++, sizeof(Word));
      });
    }
    for (const auto& [integer, type] : narrow_signed_) {
      for (Frame& frame : frames) {
        std::uint64_t& bits = frame.integers[integer];
        bits = static_cast<std::uint64_t>(type.integer_value(type.load(&bits)));
      }
    }
  }

  /// It marks each place as unwritten again, so that a result which the next call does not store
  /// cannot look like this one.
  void take_results(std::span<Frame> frames, const Batch& batch, std::size_t first) const {
    for (std::size_t k = 0; k < results_.size(); ++k) {
      visit_size(results_[k].type, [&, place = results_[k]]<typename Word>(Word) {
        Word* to = static_cast<Word*>(batch.results[k]) + first;
        for (Frame& frame : frames) {
          std::memcpy(to++, place.in(frame), sizeof(Word));
          std::memset(place.in(frame), unwritten, sizeof(Word));
        }
      });
    }
  }

  [[nodiscard]] bool has_whole_fences(Frame& frame) const {
    for (const Place& place : arguments_)
      std::memset(place.in(frame), unwritten, place.type.bytes());
    return std::ranges::count(frame.memory, unwritten) == std::ssize(frame.memory);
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
      const std::size_t at =
          offsetof(Frame, memory) + fence_bytes + (16 + fence_bytes) * take(memory_, parts);
      pointers_.emplace_back(integers_++, at);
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
  std::vector<std::pair<std::size_t, std::size_t>> pointers_;
  /// The integer registers whose arguments the caller must extend by their signs.
  std::vector<std::pair<std::size_t, Type>> narrow_signed_;
  /// The slots that are taken so far.
  std::size_t floats_ = 0;
  std::size_t integers_ = 0;
  std::size_t stack_ = 0;
  std::size_t memory_ = 0;
};

}  // namespace

BatchFunction register_kernel(const Signature& signature, void* entry,
                              const Convention& convention) {
  return [signature, entry, plan = CallPlan(signature, convention)](const Batch& batch) {
    if (plan.run(entry, batch)) return;
    std::size_t i = 0;
    while (i + 1 < batch.count && plan.run(entry, part_of(signature, batch, i, 1))) ++i;
    throw SubjectFailure("wrote beside the number that its pointer points to",
                         input_at(signature, batch, i), current_mode());
  };
}

}  // namespace fpmath::inline subject
