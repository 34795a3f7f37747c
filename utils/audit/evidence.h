// What a verdict rests on, and what it leaves unchecked. Text and JSON take their words from here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/audit/audit.h"

namespace fpmath::inline audit {

/// "pass" or "fail" against a limit, "measured" without one, "undecided" or "unfinished".
[[nodiscard]] std::string_view verdict_name(const Audit& audit, const Row& row);

/// Such as "proved for all 1,024 inputs" or "no fault among 9 inputs tried; not a proof".
[[nodiscard]] std::string rests_on(const Audit& audit, const Row& row);

/// Such as "flags and errno" and "other rounding modes".
[[nodiscard]] std::vector<std::string> not_checked(const Audit& audit);

}  // namespace fpmath::inline audit
