// For a build that cannot read machine code.
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/watch/copy.h"

namespace fpmath::watch {

std::unique_ptr<WatchedCopy> watched_copy(void*) {
  throw Error("that needs fpmath to be built for x86-64, with Zydis");
}

}  // namespace fpmath::watch
