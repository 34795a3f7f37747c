// How two results that are alike differ.
#pragma once

#include <vector>

#include "fpmath/utils/report/compare/comparison.h"

namespace fpmath::report {

using Differences = std::vector<Difference>;

[[nodiscard]] Differences differences(const Accuracy& before, const Accuracy& after,
                                      const CompareOptions& options);
[[nodiscard]] Differences differences(const Conformity& before, const Conformity& after,
                                      const CompareOptions& options);
[[nodiscard]] Differences differences(const BenchmarkRow& before, const BenchmarkRow& after,
                                      const CompareOptions& options);

}  // namespace fpmath::report
