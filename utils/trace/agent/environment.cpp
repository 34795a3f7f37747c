// The functions of <fenv.h> that read or write the traps, or clear flags, never see the agent's.
// Some of them set the denormal mode too.
#include <cfenv>

#include "fpmath/utils/trace/agent/agent.h"
#include "fpmath/utils/trace/agent/traps.h"

// NOLINTBEGIN(bugprone-macro-parentheses): both lists bring their own.
#define FPMATH_WITHOUT_TRAPS(name, parameters, arguments) \
  FPMATH_INTERPOSE int name parameters noexcept {         \
    const fpmath::trace::TrapsLifted lifted;              \
    const int result = FPMATH_NEXT(name) arguments;       \
    fpmath::trace::check_mode();                          \
    return result;                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

FPMATH_WITHOUT_TRAPS(feenableexcept, (int excepts), (excepts))
FPMATH_WITHOUT_TRAPS(fedisableexcept, (int excepts), (excepts))
FPMATH_WITHOUT_TRAPS(feclearexcept, (int excepts), (excepts))
FPMATH_WITHOUT_TRAPS(feraiseexcept, (int excepts), (excepts))
FPMATH_WITHOUT_TRAPS(fesetexcept, (int excepts), (excepts))
FPMATH_WITHOUT_TRAPS(fesetexceptflag, (const fexcept_t* flagp, int excepts), (flagp, excepts))
FPMATH_WITHOUT_TRAPS(fegetenv, (fenv_t * envp), (envp))
FPMATH_WITHOUT_TRAPS(fesetenv, (const fenv_t* envp), (envp))
FPMATH_WITHOUT_TRAPS(feholdexcept, (fenv_t * envp), (envp))
FPMATH_WITHOUT_TRAPS(feupdateenv, (const fenv_t* envp), (envp))
FPMATH_WITHOUT_TRAPS(fegetmode, (femode_t * modep), (modep))
FPMATH_WITHOUT_TRAPS(fesetmode, (const femode_t* modep), (modep))
