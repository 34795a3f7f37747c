#pragma once

#include <span>
#include <vector>

#include "fpmath/utils/conform/conform.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline conform {

/// What a call did for each input, in a vector or an array of its own.
[[nodiscard]] std::vector<Observation> observe_each(const Subject& subject,
                                                    std::span<const Input> inputs, Mode mode);

/// Adds a finding if some call so far has left the modes changed, and `report` has none for that.
/// The lone calls that look for such changes miss one that happens only once, or on a rare path.
void add_unseen_change_of_modes(const Subject& subject, Conformance& report);

}  // namespace fpmath::inline conform
