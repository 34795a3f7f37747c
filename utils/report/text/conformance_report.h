#pragma once

#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// Without `show_open`, what C leaves open is only named.
[[nodiscard]] std::string conformance_text(const Document& document, bool show_open);

}  // namespace fpmath::report
