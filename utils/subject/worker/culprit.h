#pragma once

#include <string>

#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// Throws the `SubjectFailure` for a batch that ended a worker with `cause`. It finds the input by
/// giving ever smaller parts to `call`, which starts a worker if there is none, and throws
/// `WorkerFailure`. At most three more workers end on the way.
[[noreturn]] void name_culprit(const Signature& signature, Batch batch, Mode mode,
                               std::string cause, const BatchFunction& call);

}  // namespace fpmath::inline subject
