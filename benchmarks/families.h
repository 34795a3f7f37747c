// The families of rows. Each function only registers: a row allocates and loads when it runs.
#pragma once

#include <vector>

#include "fpmath/benchmarks/run.h"

namespace fpmath {

/// function/...: the throughput, latency and slowest path of each subject, over each range.
void register_function_benchmarks(const BenchmarkOptions& options);

/// audit/...: the audit engine's cost for each function.
void register_audit_benchmarks(const BenchmarkOptions& options);

/// memory/...: the bandwidth ceiling.
void register_memory_benchmarks(const BenchmarkOptions& options);

/// stencil/...: both kernels, with and without flushing, in and out of the cache.
void register_stencil_benchmarks(const BenchmarkOptions& options);

/// sum/... and atomics/...: every way to sum, and to add atomically, on each device found.
void register_sum_benchmarks(const BenchmarkOptions& options);

/// gpu/...: the subjects that are on a GPU; or if none is named, the standard rows of each device.
void register_gpu_benchmarks(const BenchmarkOptions& options);

/// The thread counts at which a threaded row runs.
[[nodiscard]] inline std::vector<int> thread_counts(const BenchmarkOptions& options) {
  return options.threads == 1 ? std::vector{1} : std::vector{1, options.threads};
}

}  // namespace fpmath
