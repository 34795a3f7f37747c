#pragma once

#include "fpmath/utils/subject/abi/calling.h"

namespace fpmath::inline subject {

/// Calls a function of vectors that takes or gives integers, or gives two results. A vector of
/// `int`s has as many lanes as the others, and fits one register.
[[nodiscard]] BatchFunction mixed_vector_kernel(const Signature& signature, void* entry,
                                                const Convention& convention);

}  // namespace fpmath::inline subject
