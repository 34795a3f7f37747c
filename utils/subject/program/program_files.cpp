#include "fpmath/utils/subject/program/program_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <vector>

#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

/// A larger file has two entries: its size and time, as in stored checkpoints, and its content.
constexpr std::uintmax_t most_hashed_bytes = 1 << 24;

std::string build_of_file(const std::filesystem::path& path) {
  const std::uintmax_t size = file_size(path);
  if (size <= most_hashed_bytes && std::ifstream(path)) return hash_of_file(path);
  return fmt::format("stat-{:x}-{:x}", size, last_write_time(path).time_since_epoch().count());
}

/// The files of a script's own kind that its words name, from its folder: `./lib/kernel.js`, or
/// `lib.kernel` for lib/kernel.py. An import of one of those is such a word in nearly any language.
std::vector<std::filesystem::path> modules_named_in(const std::filesystem::path& script) {
  std::vector<std::filesystem::path> modules;
  if (!script.has_extension() || file_size(script) > most_hashed_bytes) return modules;
  const std::string text = content_of(script);
  if (text.find('\0') != std::string::npos) return modules;
  const std::vector<std::string> words = split_words(text, " \t\r\n\"'`,;:=(){}[]<>");
  const std::string extension = script.extension();
  for (const std::string& word : std::set(words.begin(), words.end())) {
    std::string nested = word;
    std::ranges::replace(nested, '.', '/');
    for (const std::string& name :
         {word, word + extension, fmt::format("./{}{}", nested, extension),
          fmt::format("{}/index{}", word, extension),
          fmt::format("./{}/__init__{}", nested, extension)}) {
      if (name.ends_with(extension)) modules.push_back(script.parent_path() / name);
    }
  }
  return modules;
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
  for (std::set<std::filesystem::path> read; read != files;) {
    for (const std::filesystem::path& script : std::set(files)) {
      if (read.insert(script).second) std::ranges::for_each(modules_named_in(script), add);
    }
  }
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    const std::size_t path = line.find('/');
    if (path != std::string::npos && line.find(" r-x") < path) add(line.substr(path));
  }
  Dependencies found;
  // Two folders may hold files of one name.
  for (const std::filesystem::path& file : files) {
    found[file.filename()] += build_of_file(file);
    if (file_size(file) > most_hashed_bytes)
      found[file.filename().string() + " (content)"] += build_id_of(file);
  }
  return found;
}

}  // namespace fpmath::inline subject
