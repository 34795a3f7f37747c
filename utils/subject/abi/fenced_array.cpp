#include "fpmath/utils/subject/abi/fenced_array.h"

#include <sys/mman.h>

#include <array>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <mutex>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline subject {
namespace {

constexpr std::ptrdiff_t fence_length = 256;
alignas(64) constexpr auto intact_fence = [] {
  std::array<char, fence_length> bytes{};
  bytes.fill(static_cast<char>(FencedArray::filler));
  return bytes;
}();
/// Both are whole pages on every system. A page costs nothing until it is used.
constexpr std::size_t guard_length = 1 << 16;
constexpr std::size_t room_length = 5 << 20;

/// While this lives, a touch of a guard by its thread jumps to `escape`.
class GuardWatch {
 public:
  explicit GuardWatch(std::span<const FencedArray> arrays) : arrays_(arrays) {
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &earlier_action);
    of_this_thread = this;
  }
  ~GuardWatch() {
    of_this_thread = nullptr;
    sigaction(SIGSEGV, &earlier_action, nullptr);
  }
  GuardWatch(const GuardWatch&) = delete;
  GuardWatch& operator=(const GuardWatch&) = delete;

  sigjmp_buf escape{};
  volatile Side touched = Side::start;

 private:
  static void on_fault(int, siginfo_t* fault, void*) {
    if (GuardWatch* const watch = of_this_thread) {
      for (const FencedArray& array : watch->arrays_) {
        const std::optional<Side> side = array.guard_at(fault->si_addr);
        if (!side) continue;
        watch->touched = *side;
        siglongjmp(watch->escape, 1);
      }
    }
    // Any other fault happens again on return, and meets the earlier action. A signal that was
    // sent does not, so it is sent again.
    sigaction(SIGSEGV, &earlier_action, nullptr);
    if (fault->si_code <= 0) std::raise(SIGSEGV);
  }

  /// A process has one action for a signal, so threads take turns.
  static inline std::mutex turn;
  static inline struct sigaction earlier_action;
  static inline thread_local GuardWatch* of_this_thread = nullptr;

  std::scoped_lock<std::mutex> lock_{turn};
  std::span<const FencedArray> arrays_;
};

}  // namespace

FencedArray::FencedArray() {
  void* const all = mmap(nullptr, room_length + 2 * guard_length, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED ||
      mprotect(static_cast<char*>(all) + guard_length, room_length, PROT_READ | PROT_WRITE) != 0)
    throw Error("cannot make room for an array: {}", std::strerror(errno));
  room_ = static_cast<char*>(all) + guard_length;
}

FencedArray::~FencedArray() { munmap(room_ - guard_length, room_length + 2 * guard_length); }

char* FencedArray::place(std::size_t offset, std::size_t bytes) {
  // A stray write should meet no guard, since the fence tells more than a crash.
  return set_fences(room_ + guard_length + offset, bytes);
}

char* FencedArray::place_against_guard(Side side, std::size_t bytes) {
  return set_fences(side == Side::start ? room_ : room_ + room_length - bytes, bytes);
}

char* FencedArray::set_fences(char* start, std::size_t bytes) {
  char* const end = start + bytes;
  FPMATH_ASSERT(room_ <= start && end <= room_ + room_length);
  fence_before_ = start - room_ >= fence_length ? start - fence_length : nullptr;
  fence_after_ = room_ + room_length - end >= fence_length ? end : nullptr;
  // A copy of constant size is a few vector stores, where `memset` may be a slow string
  // instruction.
  if (fence_before_ != nullptr) std::memcpy(fence_before_, intact_fence.data(), fence_length);
  if (fence_after_ != nullptr) std::memcpy(fence_after_, intact_fence.data(), fence_length);
  return start;
}

std::optional<Side> FencedArray::broken_fence() const {
  const auto is_intact = [](const char* fence) {
    return fence == nullptr || std::memcmp(fence, intact_fence.data(), fence_length) == 0;
  };
  if (!is_intact(fence_after_)) return Side::end;
  if (!is_intact(fence_before_)) return Side::start;
  return std::nullopt;
}

std::optional<Side> FencedArray::guard_at(const void* address) const {
  const auto is_in_guard_from = [&](const char* first) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(first) <
           guard_length;
  };
  if (is_in_guard_from(room_ + room_length)) return Side::end;
  if (is_in_guard_from(room_ - guard_length)) return Side::start;
  return std::nullopt;
}

std::optional<Side> guard_touched_by(const std::function<void()>& call,
                                     std::span<const FencedArray> arrays) {
  GuardWatch watch(arrays);
  if (sigsetjmp(watch.escape, 1) != 0) return Side{watch.touched};
  call();
  return std::nullopt;
}

}  // namespace fpmath::inline subject
