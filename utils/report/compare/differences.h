// How two results that are alike differ. One rule serves all: faults pass if they are gone, or if
// the files show them to be faults that the old run had.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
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

// The parts of an audit's comparison. With `overall`, only totals decide.

/// For the figures of the same inputs. `row` is the new audit's, which has `after`.
[[nodiscard]] Differences figure_differences(const Accuracy& row, const Figures& before,
                                             const Figures& after, bool overall);
/// For the wrong flags of the same inputs.
[[nodiscard]] Differences flag_differences(const std::vector<WrongSignals>& before,
                                           const std::vector<WrongSignals>& after, bool overall);
/// For the figures and flags of two finished rows of the same inputs.
[[nodiscard]] Differences row_differences(const Accuracy& before, const Accuracy& after,
                                          bool overall);
/// For two finished searches.
[[nodiscard]] Differences search_differences(const Accuracy& before, const Accuracy& after,
                                             bool overall);

/// A number of faults in both runs, and an input of the new one's if it is known.
struct FaultCount {
  std::string what;
  std::uint64_t before;
  std::uint64_t after;
  Arguments example;
};

/// Those that both runs counted: misrounded results, each kind of them, and so on.
[[nodiscard]] std::vector<FaultCount> fault_counts(const Accuracy& row, const Figures& before,
                                                   const Figures& after);

/// Whether `error` is above everything that an audit with the maximum `max_ulp` can have seen.
[[nodiscard]] inline bool exceeds(double error, double max_ulp) {
  return error > max_ulp + 1e-6 * std::max(max_ulp, 1.0);
}

/// Such a row is no worse than any other.
[[nodiscard]] inline bool is_flawless(const Accuracy& row) {
  return row.misrounded + row.undecided == 0 && row.flag_findings.empty();
}

/// A result with a larger error is misrounded.
[[nodiscard]] inline double largest_correct_error(const Accuracy& row) {
  return row.rounding == "nearest" ? 0.5 : 1;
}

[[nodiscard]] inline Change count_trend(std::uint64_t before, std::uint64_t after) {
  if (before == after) return Change::same;
  return after > before ? Change::worse : Change::better;
}

[[nodiscard]] std::string counts_text(std::string_view what, std::uint64_t before,
                                      std::uint64_t after);
[[nodiscard]] std::string errors_text(double before, double after);

}  // namespace fpmath::report
