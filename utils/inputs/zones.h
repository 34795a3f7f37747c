// Where a function overflows, underflows or has no value, found by asking the oracle.
#pragma once

#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline inputs {

/// What the result, rounded to nearest, is.
enum class Zone { nan, overflow, normal, subnormal, zero };

struct ZoneStretch {
  Zone zone;
  Stretch inputs;
};

/// Covers the finite values of one argument, in order, while the other stays as in `fixed`.
/// It samples the binades and bisects, so it passes over isolated zeros and poles.
[[nodiscard]] std::vector<ZoneStretch> find_zones(const Operation& operation, int argument = 0,
                                                  const Input& fixed = {});

}  // namespace fpmath::inline inputs
