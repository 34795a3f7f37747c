#include "fpmath/utils/subject/native/builds.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <list>
#include <mutex>
#include <optional>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/memory_file.h"
#include "fpmath/utils/support/packing.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

std::optional<int> shared_builds;

/// A file's content, or why it could not be made.
using Built = std::pair<bool, std::string>;

Built find_or_make(const std::string& key, const std::function<std::string()>& make) {
  const std::string all =
      shared_builds ? content_of(fmt::format("/proc/self/fd/{}", *shared_builds)) : "";
  for (std::string_view rest = all; !rest.empty();) {
    const bool found = unpack<std::string>(rest) == key;
    if (auto built = unpack<Built>(rest); found) return built;
  }
  Built built;
  try {
    built = {true, make()};
  } catch (const Error& error) {
    built = {false, error.what()};
  }
  if (shared_builds && !write_whole(*shared_builds, packed(key, built)))
    throw Error("cannot keep a compiled file in memory: {}", std::strerror(errno));
  return built;
}

}  // namespace

void share_builds_in(int file) {
  fcntl(file, F_SETFL, O_APPEND);
  shared_builds = file;
}

std::string found_once(const std::string& key, const std::function<std::string()>& find) {
  const auto [made, content] = find_or_make(key, find);
  if (!made) throw Error("{}", content);
  return content;
}

std::string built_file(const std::string& key, const Recipe& recipe) {
  const std::string content = found_once(key, [&] {
    const TemporaryDirectory folder;
    recipe(folder, folder / "built.so");
    return content_of(folder / "built.so");
  });
  static std::list<MemoryFile> kept;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return kept.emplace_back(content).path();
}

}  // namespace fpmath::inline subject
