#include "fpmath/utils/subject/worker/processor_use.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

/// The places of utime, stime, cutime and cstime among `status_fields`.
constexpr std::size_t first_time_field = 11;
constexpr std::size_t end_of_time_fields = 15;

/// A process may end while its folder is read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error); !error && at != end(at);
       at.increment(error))
    entries.push_back(at->path());
  return entries;
}

/// The fields of `stat` in proc(5) that follow the program's name, which may hold any character.
std::vector<std::string> status_fields(const std::filesystem::path& folder) {
  const std::string line = content_of(folder / "stat");
  std::vector<std::string> fields = split_words(line.substr(line.rfind(')') + 1), " ");
  fields.resize(end_of_time_fields);
  return fields;
}

}  // namespace

ProcessorUse processor_use(pid_t group, pid_t other) {
  const auto ticks_in_second = static_cast<double>(sysconf(_SC_CLK_TCK));
  ProcessorUse use;
  for (const std::filesystem::path& process : entries_of("/proc")) {
    const auto id = static_cast<pid_t>(std::strtol(process.filename().c_str(), nullptr, 10));
    if (id <= 0 || (id != other && getpgid(id) != group)) continue;
    const std::vector<std::string> fields = status_fields(process);
    for (std::size_t i = first_time_field; i < fields.size(); ++i)
      use.seconds += std::strtod(fields[i].c_str(), nullptr) / ticks_in_second;
    for (const std::filesystem::path& thread : entries_of(process / "task"))
      use.is_runnable = use.is_runnable || status_fields(thread).front() == "R";
  }
  return use;
}

}  // namespace fpmath::inline subject
