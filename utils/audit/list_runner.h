#pragma once

#include <functional>
#include <span>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// Runs the subject in every mode on those of `inputs` that are not excluded, and adds their
/// verdicts to a tally for each mode. `on_error`, if set, is told each verdict's input and error.
void run_list(const Trial& trial, std::vector<Input> inputs, Oracle oracle,
              std::span<Tally> tallies,
              const std::function<void(const Input&, double)>& on_error = {});

}  // namespace fpmath::inline audit
