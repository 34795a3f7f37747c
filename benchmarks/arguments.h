// The inputs on which a function is timed.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/audit/plan.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath {

/// One range for each argument.
using Ranges = std::vector<Range>;

/// Their part of a row's name.
[[nodiscard]] std::string name_of(const Ranges& ranges);

/// Ranges, or else hard cases.
struct Workload {
  std::string name;
  Ranges ranges;
  std::span<const Input> cases;

  /// Every run draws the same. `all`, `finite` and a range with an infinite end are uniform in the
  /// encoding; any other is uniform in the value.
  /// Cases come equally often, or evenly spaced if they are too many, and in a seeded random order
  /// that no branch predictor learns.
  [[nodiscard]] Columns draw(const Operation& operation, std::size_t count) const;
};

/// One for each named range. Each argument has its own type's range of that name.
[[nodiscard]] std::vector<Workload> named_workloads(const Operation& operation);

/// The ranges and the hard cases that were asked for, or else each named range.
[[nodiscard]] std::vector<Workload> workloads_of(const PlannedAudit& plan);

/// function/FAMILY/FUNC/INPUTS/MODE/LIB, where MODE names the rounding only if it is not to
/// nearest.
[[nodiscard]] std::string function_row_name(std::string_view family, const Subject& subject,
                                            const Workload& workload, Mode mode);

}  // namespace fpmath
