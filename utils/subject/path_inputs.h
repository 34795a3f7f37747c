// The inputs that a subject's own code suggests, for those who need only a list.
#pragma once

#include <span>
#include <vector>

#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/subject/paths/paths.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// For `PathRequest::ranges`.
[[nodiscard]] std::vector<std::vector<Stretch>> stretches_of(std::span<const Range> ranges);

/// Those of all paths, from one round of learning. There are none if it cannot be watched.
[[nodiscard]] std::vector<Input> inputs_on_paths(const Subject& subject,
                                                 const PathRequest& request);

}  // namespace fpmath::inline subject
