// A library whose code runs only in workers: from its constructors to its last call.
#pragma once

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/subject/paths/paths.h"

namespace fpmath::inline subject {

/// Has the subject's next calls made by processes that have made none, if it is a function on the
/// CPU of such a library. No call of the library is in hand.
void restart_workers(const Subject& subject);

/// It watches the subject in a worker of its own, whose results nobody sees. The subject outlives
/// it. It throws nothing: what goes wrong is the answer's obstacle.
[[nodiscard]] PathLearner path_learner(const Subject& subject);

/// Opens the library in a new process of this program, whose `main` calls `serve_if_worker`. Throws
/// the `Error` that it throws there. If loading it ends the worker, `has` throws `LoadFailure`, and
/// each call of a subject throws `SubjectFailure`.
[[nodiscard]] std::unique_ptr<Library> open_contained(const std::string& spec,
                                                      const LibraryOptions& options);

}  // namespace fpmath::inline subject
