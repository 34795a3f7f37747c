// Learns the paths of a native function, in the process that holds its code.
#pragma once

#include <functional>

#include "fpmath/utils/subject/batch.h"
#include "fpmath/utils/subject/paths/paths.h"
#include "fpmath/utils/subject/paths/watched_copy.h"

namespace fpmath::inline subject {

class Subject;

/// What it takes to call a copy of a subject's code, and to find its lines.
struct NativeCode {
  void* entry = nullptr;
  /// The subject's calls, made to another address.
  std::function<BatchFunction(void* entry)> kernel_at{};
  /// The path of a file with that code, and with DWARF if any has it.
  std::function<std::string()> file_with_lines{};
};

/// The calls may spoil this process, so it should make none that are judged. Each input is put in
/// `in_hand` before its call. Throws `Error`, with the reason, if the code cannot be watched.
[[nodiscard]] Paths watch_paths(const Subject& subject, const PathRequest& request, Copier copier,
                                Input& in_hand);

}  // namespace fpmath::inline subject
