#pragma once

#include <CLI/App.hpp>

#include "fpmath/utils/audit/plan.h"

namespace fpmath {

/// The options of `audit` that choose its inputs: --range, --inputs, --count and so on.
void add_input_options(CLI::App& command, AuditOptions& audit);

}  // namespace fpmath
