// Where compiled files are kept: in memory, so that none is left behind when a worker is killed.
#pragma once

#include <functional>
#include <string>

#include "fpmath/utils/support/process.h"

namespace fpmath::inline subject {

/// From now on, builds are looked for in this open file and added to it. So all the workers of one
/// library run one build, which is made once.
void share_builds_in(int file);

/// What `find` gives, which only the first of those workers to ask for `key` calls. Throws the
/// `Error` that it threw.
[[nodiscard]] std::string found_once(const std::string& key,
                                     const std::function<std::string()>& find);

/// Writes a file to `output`, and may put others in the folder. May throw `Error`.
using Recipe = std::function<void(const TemporaryDirectory& folder, const std::string& output)>;

/// The path of what `recipe` makes, which holds until this process ends. `key` stands for the
/// recipe. Throws the `Error` that it threw.
[[nodiscard]] std::string built_file(const std::string& key, const Recipe& recipe);

}  // namespace fpmath::inline subject
