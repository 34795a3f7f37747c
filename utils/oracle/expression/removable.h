// The value of an expression where its formula is indeterminate.
#pragma once

#include "fpmath/utils/oracle/expression/enclosure.h"

namespace fpmath::inline oracle::expressions {

/// The limit of an expression of one argument at a finite `x`. It is a NaN only where it is shown
/// that a side has a pole or no values, or that the sides differ; and otherwise it is unknown.
[[nodiscard]] Enclosure limit_at(const Graph& graph, const Real& x, slong precision,
                                 ZeroSum zero_sum);

}  // namespace fpmath::inline oracle::expressions
