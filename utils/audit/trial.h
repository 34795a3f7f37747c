#pragma once

#include <optional>
#include <vector>

#include "fpmath/utils/oracle/expression/condition.h"
#include "fpmath/utils/oracle/functions/opencl_forms.h"
#include "fpmath/utils/subject/subject.h"
#include "fpmath/utils/verdict/limit.h"

namespace fpmath::inline audit {

/// A subject, the modes to run it in, and the limit to hold it to.
struct Trial {
  const Subject& subject;
  /// One evaluation of the oracle serves them all. There is a tally for each.
  std::vector<Mode> modes;
  Limit limit;
  /// The inputs that are neither called nor judged.
  std::optional<Condition> excluded{};
  /// What the results are judged as.
  const Operation& judged_as =
      limit.metric == Metric::opencl ? opencl_form(subject.operation()) : subject.operation();

  [[nodiscard]] const Operation& operation() const { return judged_as; }
  /// The mode that results are judged by.
  [[nodiscard]] Mode effective(Mode mode) const {
    return {mode.rounding, subject.effect_of(mode.denormals)};
  }
  [[nodiscard]] std::vector<Input> without_excluded(std::vector<Input> inputs) const {
    if (!excluded) return inputs;
    std::vector<Input> kept;
    for (const std::size_t place : excluded->others(inputs)) kept.push_back(inputs[place]);
    return kept;
  }
};

}  // namespace fpmath::inline audit
