#include "fpmath/utils/support/parallel.h"

#include <omp.h>

#include <atomic>
#include <exception>

#include "fpmath/math/fp/environment.h"

namespace fpmath::inline support {

void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t index, int thread)>& job) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads) if (count > 1)
  try {
    const ScopedMode mode(Mode{});
    for (std::size_t index = next++; index < count; index = next++) {
      job(index, omp_get_thread_num());
    }
  } catch (...) {
    next = count;
#pragma omp critical(fpmath_parallel_for)
    if (!failure) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace fpmath::inline support
