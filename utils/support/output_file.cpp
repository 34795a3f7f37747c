#include "fpmath/utils/support/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/standard_streams.h"

namespace fpmath::inline support {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Throws the error that errno describes, unless `succeeded`.
void check(bool succeeded, const std::string& path) {
  if (!succeeded) throw Error("cannot write '{}': {}", path, std::strerror(errno));
}

bool put(std::FILE* file, std::string_view content) {
  return file != nullptr &&
         std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
         std::fflush(file) == 0;
}

/// Whether `path` stands for a file that some process holds open. That would not see another file
/// put in its place, and it may have no name at all.
bool names_open_file(const std::string& path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         (path.starts_with("/proc/") && fs::path(path).parent_path().filename() == "fd");
}

File open_in_place(const std::string& path) {
  // A log keeps its lines, and later messages follow.
  if (std::error_code ignored; path == "/dev/stderr" && fs::is_regular_file(path, ignored))
    return File(fdopen(dup(STDERR_FILENO), "w"));
  return File(std::fopen(path.c_str(), "w"));
}

/// A new file beside `target`, removed again unless it was renamed. A process id would not do for
/// its name: containers that share the folder may each have a process of that number.
struct Draft {
  explicit Draft(const fs::path& target)
      : path(target.parent_path() / fmt::format(".fpmath-{:08x}.tmp", std::random_device()())),
        file(std::fopen(path.c_str(), "wx")) {}
  ~Draft() {
    if (file) unlink(path.c_str());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  fs::path path;
  File file;
};

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(path == "/dev/stdout" ? "-" : std::move(path)), claim_(path_) {
  if (is_standard_output()) return;
  if (path_.empty()) throw Error("cannot write a file with an empty name");
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) throw Error("cannot write '{}': it is a directory", path_);
    check(access(path_.c_str(), W_OK) == 0, path_);
    if (!S_ISREG(status.st_mode) || names_open_file(path_)) return;
  } else {
    check(errno == ENOENT, path_);
  }
  target_ = claim_.target();
  // Another rank's host need not have the folder, since rank 0 does the writing.
  if (launched_rank().value_or(0) != 0) return;
  const Draft probe(target_);
  check(probe.file != nullptr, path_);
}

void OutputFile::write(std::string_view content) const {
  if (is_standard_output()) {
    print_text(content);
  } else if (target_.empty()) {
    const File file = open_in_place(path_);
    check(put(file.get(), content) || errno == EPIPE, path_);
  } else {
    const Draft draft(target_);
    check(put(draft.file.get(), content) && fsync(fileno(draft.file.get())) == 0, path_);
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
      check(chmod(draft.path.c_str(), old.st_mode) == 0, path_);
    }
    check(std::rename(draft.path.c_str(), target_.c_str()) == 0, path_);
  }
}

}  // namespace fpmath::inline support
