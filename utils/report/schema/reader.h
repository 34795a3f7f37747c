#pragma once

#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// Reads what `audit`, `conform`, `stencil` or `bench` wrote, in this release or an earlier one.
/// Throws `Error`, naming the file and the line or field, for anything else.
[[nodiscard]] Document read_document(const std::string& path);

}  // namespace fpmath::report
