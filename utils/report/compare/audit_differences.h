// What the comparisons of sweeps, lists and searches share.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "fpmath/utils/report/compare/differences.h"

namespace fpmath::report {

/// For two finished rows of the same inputs. Unless `parts_decide`, only the totals do.
[[nodiscard]] Differences figure_differences(const Accuracy& before, const Accuracy& after,
                                             bool parts_decide);

/// For two finished searches.
[[nodiscard]] Differences search_differences(const Accuracy& before, const Accuracy& after,
                                             const CompareOptions& options);

/// Nothing unless both runs judged flags, and alike.
[[nodiscard]] Differences flag_differences(const Accuracy& before, const Accuracy& after);

/// The checks that only the old run made.
[[nodiscard]] Differences scope_differences(const Accuracy& before, const Accuracy& after);

/// The fixed sample of `search` that has the inputs of `wanted`, or null.
[[nodiscard]] const FixedSample* same_sample_in(const Accuracy& search, const FixedSample& wanted);
/// `difference` with the sample's name before its text.
[[nodiscard]] Difference within_sample(const FixedSample& sample, Difference difference);

/// Whether `now` of the new run's inputs is a far larger share than `then` of the old one's.
[[nodiscard]] bool share_grew_clearly(std::uint64_t then, const Accuracy& before, std::uint64_t now,
                                      const Accuracy& after);

/// What is known of two subjects.
enum class Code { same, unknown, changed };

/// For an old run that may have missed anything. Clearly worse figures are suspect, or only
/// inconclusive if they come from the same code.
[[nodiscard]] Differences lower_bound_differences(const Accuracy& before, const Accuracy& after,
                                                  Code code);

/// Whether `error` is above everything that an audit with the maximum `max_ulp` can have seen.
[[nodiscard]] inline bool exceeds(double error, double max_ulp) {
  return error > max_ulp + 1e-6 * std::max(max_ulp, 1.0);
}

/// A result with a larger error is misrounded.
[[nodiscard]] inline double largest_correct_error(const Accuracy& row) {
  return row.rounding == "nearest" ? 0.5 : 1;
}

/// Each is empty if the row records none.
[[nodiscard]] Arguments misrounded_input(const Accuracy& row);
[[nodiscard]] Arguments input_over_limit(const Accuracy& row);

[[nodiscard]] std::string counts_text(std::string_view what, std::uint64_t before,
                                      std::uint64_t after);
[[nodiscard]] std::string errors_text(double before, double after);

}  // namespace fpmath::report
