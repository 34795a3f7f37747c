// The table for a pull request: accuracy and speed, before and after.
#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "fpmath/utils/audit/plan.h"

namespace fpmath {

/// Audits and diffs the subjects of `plan` on the inputs of each function row among `runs`, and
/// sets each later library against the first, in Markdown. Throws `SubjectCrash`.
[[nodiscard]] std::string change_table(const Plan& plan,
                                       const std::vector<benchmark::BenchmarkReporter::Run>& runs,
                                       int threads);

}  // namespace fpmath
