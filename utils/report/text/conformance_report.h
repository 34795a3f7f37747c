#pragma once

#include "fpmath/utils/conform/conform.h"

namespace fpmath {

/// Without `show_open`, what C leaves open is only named.
[[nodiscard]] std::string conformance_text(std::span<const Conformance> reports, bool show_open);

}  // namespace fpmath
