#pragma once

#include <span>

#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/verdict/judge.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Runs the subject in every mode on those of `inputs` that are not excluded, and adds MPFR's
/// verdicts to a tally for each mode.
void run_list(const Trial& trial, std::vector<Input> inputs, Judge& mpfr, std::span<Tally> tallies);

}  // namespace fpmath::inline audit
