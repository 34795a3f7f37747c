// The time of calls that each wait for the one before.
#pragma once

#include "fpmath/utils/subject/batch.h"

namespace fpmath::inline subject {

/// The seconds for calls on `lanes` inputs each, whose address depends on the last result. That
/// chains any format and vector width, and leaves the inputs as they were drawn.
[[nodiscard]] double time_chain(const BatchFunction& kernel, std::size_t lanes, const Batch& all,
                                const Signature& signature);

/// Calls a function that does nothing, and so returns its first argument if the two share a
/// register.
[[nodiscard]] BatchFunction empty_kernel(const Signature& signature);

}  // namespace fpmath::inline subject
