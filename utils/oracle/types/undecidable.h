#pragma once

#include <optional>
#include <utility>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline oracle {

/// What an expression's `Evaluator` throws where it cannot tell how the value rounds, as for
/// log(8)/log(2), which no finite precision shows to be 3.
class Undecidable : public Error {
 public:
  explicit Undecidable(std::optional<Real> boundary)
      : Error("the expression's value cannot be decided at this input"),
        near(std::move(boundary)) {}

  /// If it is known, the value rounded to nearest at the precision that was asked for.
  std::optional<Real> near;
};

}  // namespace fpmath::inline oracle
