// Reads Google Benchmark's rows.
#pragma once

#include <string>
#include <vector>

#include "fpmath/utils/report/schema/field.h"
#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// One timing for all the repetitions of each benchmark. `command` is that of the run.
[[nodiscard]] std::vector<BenchmarkRow> read_timings(const Field& rows, const std::string& command);

}  // namespace fpmath::report
