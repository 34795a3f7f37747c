#include "fpmath/utils/subject/program/program_files.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

/// A larger file is known by its size and time.
constexpr std::uintmax_t most_hashed_bytes = 1 << 24;

std::string build_of_file(const std::filesystem::path& path) {
  const std::uintmax_t size = file_size(path);
  if (size <= most_hashed_bytes && std::ifstream(path)) return hash_of_file(path);
  return fmt::format("stat-{:x}-{:x}", size, last_write_time(path).time_since_epoch().count());
}

}  // namespace

Dependencies files_of_program(std::span<const std::string> command, pid_t process) {
  std::set<std::filesystem::path> files;
  const auto add = [&](const std::filesystem::path& path) {
    std::error_code absent;
    const std::filesystem::path file = canonical(path, absent);
    return !absent && is_regular_file(file) && (files.insert(file), true);
  };
  for (const std::string& word : command) {
    if (add(word)) continue;
    for (const std::string& part : split_words(word, "=:,")) add(part);
  }
  // A script on PATH is not mapped.
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split_words(folders != nullptr ? folders : "", ":")) {
    if (add(std::filesystem::path(folder) / command.front())) break;
  }
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    const std::size_t path = line.find('/');
    if (path != std::string::npos && line.find(" r-x") < path) add(line.substr(path));
  }
  Dependencies found;
  // Two folders may hold files of one name.
  for (const std::filesystem::path& file : files) found[file.filename()] += build_of_file(file);
  return found;
}

}  // namespace fpmath::inline subject
