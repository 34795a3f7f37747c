// The plots of stored results, as a picture and as numbers.
#pragma once

#include <span>
#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// One panel for each function, in which its libraries and modes lie over each other; or for each
/// map. It follows the reader's choice of light or dark. Rows without a plot are passed over.
[[nodiscard]] std::string plot_svg(std::span<const Accuracy> rows);

/// A line for each column of that picture.
[[nodiscard]] std::string plot_csv(std::span<const Accuracy> rows);

}  // namespace fpmath::report
