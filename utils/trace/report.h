#pragma once

#include <cstddef>
#include <string>

#include "fpmath/utils/trace/trace.h"

namespace fpmath::trace {

/// With at most `top` sites in each table.
[[nodiscard]] std::string findings_text(const Request& request, const TraceResult& findings,
                                        std::size_t top);

[[nodiscard]] std::string findings_json(const Request& request, const TraceResult& findings);

}  // namespace fpmath::trace
