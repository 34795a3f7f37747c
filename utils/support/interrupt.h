#pragma once

namespace fpmath::inline support {

/// From now on, SIGINT or SIGTERM only sets `interrupted()`. Another, two seconds or more after
/// the first, ends the process.
void defer_interrupts();

[[nodiscard]] bool interrupted();

}  // namespace fpmath::inline support
