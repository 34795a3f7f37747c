// The worker's side of a contained library.
#pragma once

#include <functional>

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/subject/paths/watched_copy.h"

namespace fpmath::inline subject {

using Opener = std::function<std::unique_ptr<Library>(const std::string&, const LibraryOptions&)>;

/// If `open_contained` started this process, serves it with the library that `open` gives, and
/// never returns. A program that contains libraries calls this first in `main`. Without `copier`,
/// no subject is watched.
void serve_if_worker(int argc, char** argv, const Opener& open, Copier copier = nullptr);

}  // namespace fpmath::inline subject
