#pragma once

#include <cstddef>
#include <functional>

namespace fpmath::inline support {

/// Runs `job(index, thread)` for each index below `count`, handed out in order to at most
/// `threads` threads, which are numbered from 0. Jobs run in the default floating-point mode.
/// If one throws, the remaining jobs are dropped and the exception reaches the caller.
void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t index, int thread)>& job);

}  // namespace fpmath::inline support
