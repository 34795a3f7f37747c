#pragma once

#include <string>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// What a row's verdict rests on, such as "proved for all 1,024 inputs" or "no fault among 9 inputs
/// tried; not a proof". A row that `fails` gets no words that could be taken for a pass.
[[nodiscard]] std::string evidence_text(const Accuracy& row, bool fails);

}  // namespace fpmath::report
