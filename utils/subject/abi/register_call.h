#pragma once

#include "fpmath/utils/subject/abi/calling.h"

namespace fpmath::inline subject {

/// Calls a scalar function of any signature. libffi would do, but lacks `_Float16`, `__bf16` and
/// `_Float128`.
[[nodiscard]] BatchFunction register_kernel(const Signature& signature, void* entry,
                                            const Convention& convention);

}  // namespace fpmath::inline subject
