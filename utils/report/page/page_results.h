// Results as the page shows them: a `cell` of the grid, and the `detail` that it opens.
#pragma once

#include <cstddef>

#include "fpmath/utils/report/overview.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {

[[nodiscard]] Json page_remarks(const std::vector<Remark>& remarks);

[[nodiscard]] Json page_cell(const Entry<Accuracy>& entry);
[[nodiscard]] Json page_cell(const Entry<Conformity>& entry);

/// Its chart merges binades until it has about `most_bars`.
[[nodiscard]] Json page_detail(const Entry<Accuracy>& entry, std::size_t most_bars);
[[nodiscard]] Json page_detail(const Entry<Conformity>& entry);

}  // namespace fpmath::report
