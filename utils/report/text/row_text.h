// The paragraphs of `fpmath audit` that tell more of one row than its line of the table.
#pragma once

#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// The lines on a row's undecided inputs, its worst input in decimal, its largest absolute and
/// relative errors, and its mean error.
[[nodiscard]] std::string measures_text(const Accuracy& row);

/// The lines on the function's range, monotonicity and symmetry, if they were checked.
[[nodiscard]] std::string shape_text(const Accuracy& row);

/// The line on the branches that were reached, or on why none were watched.
[[nodiscard]] std::string branches_text(const Accuracy& row);

/// The line on the inputs that share the path of a failing one, if that is known.
[[nodiscard]] std::string path_text(const Accuracy& row, const Arguments& input);

/// The row's wrong flags and errno: counts, and for each rule an example and intervals.
/// Empty if they were not judged.
[[nodiscard]] std::string flags_text(const Accuracy& row);

}  // namespace fpmath::report
