#pragma once

#include "fpmath/gpu/subject/guarded_library.h"

namespace fpmath {

/// For a subject of `open_program` that offers to leave a sweep's results in this process's CUDA
/// memory.
[[nodiscard]] std::optional<DeviceRoute> route_through_shared_memory(const Subject& subject);

}  // namespace fpmath
