// The JSON of what `stencil` and `trace` both measure.
#pragma once

#include "fpmath/utils/support/difference.h"
#include "fpmath/utils/support/json_document.h"
#include "fpmath/utils/support/turns.h"

namespace fpmath::inline support {

[[nodiscard]] inline Json difference_json(const Difference& difference) {
  return {{"values", difference.values},
          {"differing", difference.differing},
          {"max_absolute", json_figure(difference.largest)},
          {"max_relative", json_figure(difference.relative())},
          {"peak", difference.peak}};
}

[[nodiscard]] inline Json slowdown_json(const Ratio& slowdown) {
  return {{"slowdown", json_figure(slowdown.value)},
          {"slowdown_interval", {json_figure(slowdown.low), json_figure(slowdown.high)}},
          {"beyond_noise", slowdown.beyond_noise()}};
}

}  // namespace fpmath::inline support
