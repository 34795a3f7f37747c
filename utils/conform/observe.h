#pragma once

#include <span>
#include <vector>

#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline conform {

/// What a call did for each input, in a vector or an array of its own.
[[nodiscard]] std::vector<Observation> observe_each(const Subject& subject,
                                                    std::span<const Input> inputs, Mode mode);

}  // namespace fpmath::inline conform
