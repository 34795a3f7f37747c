#pragma once

#include <string>

#include "fpmath/utils/audit/audit.h"

namespace fpmath {

/// The lines on a row's undecided inputs, its worst input in decimal, its largest absolute and
/// relative errors, and its mean error.
[[nodiscard]] std::string measures_text(const Audit& audit, const Row& row);

/// The lines on `Row::shape`, if it is set.
[[nodiscard]] std::string shape_text(const Audit& audit, const Row& row);

}  // namespace fpmath
