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

/// The file, the build and the instruction set, as indented lines.
[[nodiscard]] std::string provenance_text(const Origin& origin);

/// What happened and how to see it again, in lines.
[[nodiscard]] std::string crash_text(const Crash& crash);

/// A paragraph on the functions that were asked for and not judged; empty if there are none.
[[nodiscard]] std::string not_judged_text(const Document& document);

/// Whether the limit is the same for every input.
[[nodiscard]] inline bool is_uniform(const StoredLimit& limit) {
  return limit.inside.empty() && limit.outside.empty();
}

/// Whether the limit refuses every result whose error, as reports give it, is above `max_ulp`, and
/// no other.
[[nodiscard]] inline bool is_in_plain_ulps(const StoredLimit& limit) {
  return limit.ulp == "exact" && std::isfinite(limit.max_ulp) && !limit.correctly_rounded &&
         is_uniform(limit) && !limit.max_abs && !limit.max_rel;
}

/// Whether every input of the range was judged, and the figures can be repeated.
[[nodiscard]] inline bool is_complete(const Accuracy& row) {
  return row.exhaustive && row.undecided == 0 && !row.lone_call && !row.is_unfinished();
}

/// Whether every input of the range was tested and found correctly rounded.
[[nodiscard]] inline bool is_proven_correct(const Accuracy& row) {
  return is_complete(row) && row.inputs > 0 && row.misrounded == 0;
}

/// A figure beyond a double's range, such as `wide_max_abs`, rounded down to `digits`.
[[nodiscard]] std::string wide_text(const std::string& figure, int digits);

/// A largest error in ULPs of `row`: rounded up if that is complete, and else down, after "≥".
/// `wide` stands for `error`, unless it is empty.
[[nodiscard]] std::string largest_ulp_text(const Accuracy& row, double error, int digits,
                                           const std::string& wide = "");

/// The largest absolute or relative error to three digits, with "≥" if it is a lower bound. Empty
/// if it is not known.
[[nodiscard]] std::string absolute_text(const Accuracy& row);
[[nodiscard]] std::string relative_text(const Accuracy& row);

/// The largest error in ULPs to three digits, as in a table.
[[nodiscard]] std::string cell_text(const Accuracy& row);

/// Such as "4.41 ns" or "1.2 ms".
[[nodiscard]] std::string time_text(double nanoseconds);

}  // namespace fpmath::report
