// What a picture says in words. All of it is plain text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// The rows of one panel. They have plots of one function, with the same axes.
using PanelRows = std::span<const Accuracy* const>;

/// The inputs, and the limit.
[[nodiscard]] std::string panel_scope(PanelRows rows);

/// A sentence for each way in which the panel is not the whole truth about its range.
[[nodiscard]] std::vector<std::string> panel_cautions(PanelRows rows);

/// The library and the mode, the worst input, and the number of inputs.
[[nodiscard]] std::string series_caption(const Accuracy& row);

/// The error in ULPs at which to draw the row's limit; 0 if no line would be true.
[[nodiscard]] double limit_line(const Accuracy& row);

}  // namespace fpmath::report
