#include "fpmath/utils/oracle/types/thread_safety.h"

#include "fpmath/utils/oracle/types/ball.h"
#include "fpmath/utils/support/error.h"

// FLINT tells this only in its headers.
#if !FLINT_USES_TLS
#error "FLINT and Arb must be built with thread-local storage (--enable-tls)"
#endif

namespace fpmath::inline oracle {

void require_thread_safe_oracle() {
  if (mpfr_buildopt_tls_p() != 0) return;
  throw Error("MPFR {} is not thread-safe here; use a build with --enable-thread-safe",
              mpfr_get_version());
}

}  // namespace fpmath::inline oracle
