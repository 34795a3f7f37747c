// The entry to all benchmarks, CPU and GPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/support/output_file.h"

namespace fpmath::inline audit {
struct Plan;
}

namespace fpmath {

struct BenchmarkOptions {
  /// Rows that use threads run on one, and on this many.
  int threads = 1;
  /// The subjects, ranges and modes of the function and audit rows. It must be set.
  const Plan* subjects = nullptr;
  /// Whether those are the only rows.
  bool only_subjects = false;
  /// What --benchmark_out names.
  std::optional<OutputFile> output;
  /// For the table of accuracy and speed. With it there are only function rows.
  std::optional<OutputFile> markdown;
  /// Google Benchmark's other flags, as typed.
  std::vector<std::string> flags;
};

/// Registers every family of rows and runs those that the flags select. Call it once in a process.
/// Throws `Error` for a flag or value that Google Benchmark refuses, and if no row is selected;
/// and `SubjectCrash`.
void run_benchmarks(const BenchmarkOptions& options);

}  // namespace fpmath
