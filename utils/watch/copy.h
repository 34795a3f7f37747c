#pragma once

#include "fpmath/utils/subject/paths/watched_copy.h"

namespace fpmath::watch {

/// A `Copier`. It copies the function at `entry`, and what that calls in the same file. The code of
/// other files runs unwatched.
[[nodiscard]] std::unique_ptr<WatchedCopy> watched_copy(void* entry);

}  // namespace fpmath::watch
