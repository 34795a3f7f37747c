#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>

#include "fpmath/utils/sums/atomic_route.h"
#include "fpmath/utils/support/machine.h"

namespace fpmath::inline sums {
namespace {

AtomicAdder on_threads(int threads, auto add) {
  return [=](float start, std::span<const float> terms, std::span<float> old) {
    alignas(64) float sum = start;
    const std::atomic_ref cell(sum);
    const auto begin = std::chrono::steady_clock::now();
#pragma omp parallel for num_threads(threads) schedule(static) firstprivate(cell, terms, old)
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const float before = add(cell, terms[i]);
      if (!old.empty()) old[i] = before;
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - begin;
    return AtomicLaunch{sum, time.count()};
  };
}

}  // namespace

AtomicDevice cpu_atomics(int threads) {
  threads = std::max(threads, 2);
  const auto atomic = [](std::atomic_ref<float> cell, float x) {
    return cell.fetch_add(x, std::memory_order_relaxed);
  };
  const auto non_atomic = [](std::atomic_ref<float> cell, float x) {
    const float before = cell.load(std::memory_order_relaxed);
    cell.store(before + x, std::memory_order_relaxed);
    return before;
  };
  return {"cpu",
          cpu_name(),
          {{"atomic-ref", on_threads(threads, atomic)}},
          on_threads(threads, non_atomic),
          true};
}

}  // namespace fpmath::inline sums
