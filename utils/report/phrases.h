// Phrases about stored results, which comparisons and reports share.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// Such as "powf(0x1p+0, 0x1p+1)", and then " = " and any `result`. Empty without an input.
[[nodiscard]] std::string call_text(const std::string& function, const Arguments& input,
                                    const std::string& result = "");

/// Such as "1 call" or "1,024 calls".
[[nodiscard]] std::string count_text(std::uint64_t count, std::string_view noun);

/// Such as "to nearest" or "downward, ftz".
[[nodiscard]] std::string stored_mode_text(const std::string& rounding,
                                           const std::string& denormals = "ieee");

/// Such as "1 ULP or 1e-07 absolute".
[[nodiscard]] std::string stored_limit_text(const StoredLimit& stored);

/// Whether the limit refuses every result whose error, as reports give it, is above `max_ulp`, and
/// no other.
[[nodiscard]] inline bool is_in_plain_ulps(const StoredLimit& limit) {
  return limit.ulp == "exact" && std::isfinite(limit.max_ulp) && !limit.correctly_rounded &&
         limit.inside.empty() && limit.outside.empty() && !limit.max_abs && !limit.max_rel;
}

/// Whether every input of the range was judged, and the figures can be repeated.
[[nodiscard]] inline bool is_complete(const Accuracy& row) {
  return row.exhaustive && row.undecided == 0 && !row.lone_call && row.verdict != "unfinished";
}

/// Whether every input of the range was tested and found correctly rounded.
[[nodiscard]] inline bool is_proven_correct(const Accuracy& row) {
  return is_complete(row) && row.inputs > 0 && row.misrounded == 0;
}

/// A largest error in ULPs of `row`: rounded up if that is complete, and else down, after "≥".
[[nodiscard]] std::string largest_ulp_text(const Accuracy& row, double error, int digits);

/// The same for an absolute or a relative error, to three digits.
[[nodiscard]] std::string largest_text(const Accuracy& row, double error);

/// `max_ulp` to three digits, as in a table.
[[nodiscard]] std::string cell_text(const Accuracy& row);

/// Such as "4.41 ns" or "1.2 ms".
[[nodiscard]] std::string time_text(double nanoseconds);

}  // namespace fpmath::report
