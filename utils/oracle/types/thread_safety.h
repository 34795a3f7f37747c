#pragma once

namespace fpmath::inline oracle {

/// Throws `Error` unless the MPFR that was loaded keeps its flags, exponent range and cached
/// constants for each thread. Sharing them would spoil references without a sign.
void require_thread_safe_oracle();

}  // namespace fpmath::inline oracle
