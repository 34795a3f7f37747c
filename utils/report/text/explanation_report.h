#pragma once

#include <span>

#include "fpmath/utils/audit/explanation.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {

/// Each explanation, and a C program that repeats its call.
[[nodiscard]] std::string explanation_text(std::span<const Explanation> explanations);

/// `results` holds them all, and the fields of the first stand at the top level too.
[[nodiscard]] Json explanation_json(std::span<const Explanation> explanations);

}  // namespace fpmath::report
