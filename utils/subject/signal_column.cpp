// The status registers are read directly: <cfenv> would cost twenty times as much a call.
#include "fpmath/utils/subject/signal_column.h"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace fpmath::inline subject {
namespace {

/// Clears the flags among `watched` that are set, and returns them. Both processors keep each flag
/// at the bit of its FE_ constant.
[[gnu::always_inline]] inline unsigned take_flags(unsigned watched) {
#if defined(__x86_64__)
  // glibc's feraiseexcept sets some flags in the x87 unit alone.
  std::uint32_t sse = 0;
  std::uint16_t x87 = 0;
  asm volatile("stmxcsr %0; fnstsw %1" : "=m"(sse), "=a"(x87) : : "memory");
  if ((x87 & watched) != 0) asm volatile("fnclex" : : : "memory");
  if ((sse & watched) != 0) {
    const std::uint32_t cleared = sse & ~watched;
    asm volatile("ldmxcsr %0" : : "m"(cleared) : "memory");
  }
  return (sse | x87) & watched;
#else
  std::uint64_t status = 0;
  asm volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
  if ((status & watched) != 0) {
    asm volatile("msr fpsr, %0" : : "r"(status & ~std::uint64_t{watched}) : "memory");
  }
  return status & watched;
#endif
}

[[gnu::always_inline]] inline Raised take_signals(unsigned watched, int& error_number) {
  return {static_cast<std::uint8_t>(take_flags(watched)),
          static_cast<std::uint8_t>(std::min<unsigned>(std::exchange(error_number, 0), 255))};
}

/// On x86 it leaves out the x87 unit, whose copy of a flag would hide that SSE's was cleared.
void set_flags(unsigned flags) {
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flags);
#else
  std::uint64_t status = 0;
  asm volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
  asm volatile("msr fpsr, %0" : : "r"(status | flags) : "memory");
#endif
}

/// Whether the calls leave errno and each of `watched` set. Their results are thrown away.
bool keeps_signals(const BatchFunction& kernel, const Signature& signature, Batch run,
                   unsigned watched) {
  Columns spare(signature);
  spare.resize(run.count);
  run.results = spare.batch().results;
  set_flags(watched);
  errno = EINTR;
  kernel(run);
  const Raised left = take_signals(watched, errno);
  return left.flags == watched && left.error_number != 0;
}

void call_each_float(float (*function)(float), const Batch batch) {
  const auto* x = static_cast<const float*>(batch.arguments[0]);
  auto* results = static_cast<float*>(batch.results[0]);
  int& error_number = errno;
  for (std::size_t i = 0; i < batch.count; ++i) {
    results[i] = function(x[i]);
    batch.signals.entries[i] = take_signals(batch.signals.watched, error_number);
  }
}

}  // namespace

void call_with_signals(const BatchFunction& kernel, const Signature& signature,
                       const Batch& batch) {
  const auto [entries, length, wanted] = batch.signals;
  const unsigned watched = wanted & FE_ALL_EXCEPT;
  if (entries == nullptr) return kernel(batch);
  int& error_number = errno;
  take_signals(watched, error_number);
  if (const auto* plain = kernel.target<FloatCalls>(); plain != nullptr && length == 1)
    return call_each_float(plain->function, batch);

  std::array<std::size_t, max_arguments> argument_steps{};
  std::array<std::size_t, max_results> result_steps{};
  const auto step = [&](Type type) { return type.bytes() * batch.signals.run; };
  std::ranges::transform(signature.arguments(), argument_steps.begin(), step);
  std::ranges::transform(signature.results(), result_steps.begin(), step);

  Batch run{batch.arguments, batch.results, 0, {.run = length}};
  Raised* entry = entries;
  for (std::size_t left = batch.count; left != 0;) {
    run.count = std::min(length, left);
    kernel(run);
    *entry = take_signals(watched, error_number);
    if ((wanted & cleared_signals) != 0 && *entry == Raised{} &&
        !keeps_signals(kernel, signature, run, watched))
      entry->flags = cleared_signals;
    ++entry;
    left -= run.count;
    if (left == 0) break;
    for (std::size_t k = 0; k < argument_steps.size(); ++k) {
      run.arguments[k] = static_cast<const char*>(run.arguments[k]) + argument_steps[k];
    }
    for (std::size_t k = 0; k < result_steps.size(); ++k) {
      run.results[k] = static_cast<char*>(run.results[k]) + result_steps[k];
    }
  }
}

}  // namespace fpmath::inline subject
