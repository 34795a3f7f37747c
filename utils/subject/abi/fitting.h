#pragma once

#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/subject/abi/prototype.h"

namespace fpmath::inline subject {

/// How to call a function of this type for an operation with this signature: as it is, on vectors
/// or on arrays. Nothing if the two do not fit. The width of vectors is not checked against the
/// processor's.
[[nodiscard]] std::optional<Convention> convention_for(const Signature& signature,
                                                       const Prototype& prototype);

}  // namespace fpmath::inline subject
