// An experiment's findings as text and as JSON.
#pragma once

#include <string>

#include "fpmath/utils/stencil/experiment.h"

namespace fpmath::stencil {

/// One line, after a heading if this is a run's first sample.
[[nodiscard]] std::string sample_text(Denormals mode, const Sample& sample);

[[nodiscard]] std::string summary_text(const Experiment& experiment,
                                       const ExperimentResult& findings);

/// The text of a JSON document. `material` is the name that the user gave.
[[nodiscard]] std::string findings_json(const Experiment& experiment, const std::string& material,
                                        const ExperimentResult& findings);

}  // namespace fpmath::stencil
