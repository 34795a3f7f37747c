#pragma once

#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// Every input that the document's audits of `operation` name as a worst case or as an example, of
/// any library and mode, in order and once. Throws `Error` if the document is not an audit's, or if
/// an input does not fit the operation.
[[nodiscard]] std::vector<Input> worst_cases(const Document& document, const Operation& operation);

}  // namespace fpmath::report
