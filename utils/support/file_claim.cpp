#include "fpmath/utils/support/file_claim.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <mutex>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {

struct FileClaim::Entry {
  std::string path;
  std::filesystem::path target;
};

namespace {

namespace fs = std::filesystem;

struct Claims {
  std::mutex mutex;
  std::vector<const FileClaim::Entry*> live;
  std::vector<CommandArgument> arguments;
} claims;

std::atomic<int> claimed_files = 0;

fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  path = fs::absolute(path, ignored);
  for (int i = 0; i < most_links && fs::is_symlink(path, ignored); ++i) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return fs::weakly_canonical(path.parent_path(), ignored) / path.filename();
}

/// Whether writing `output` would change `path`. Devices and pipes keep nothing.
bool overwrites(const FileClaim::Entry& output, const std::string& path) {
  std::error_code ignored;
  if (output.path == "-" || path == "-") return output.path == path;
  if (!fs::exists(output.path, ignored)) return output.target == behind_links(path);
  return fs::is_regular_file(output.path, ignored) && fs::equivalent(output.path, path, ignored);
}

/// Whether `value`, or a part of it as in "-include my.h" or "exec:./mine", is the output's file.
bool names_output(const std::string& value, const FileClaim::Entry& output) {
  std::vector<std::string> words = split_words(value, " \t:=,'\"");
  words.push_back(value);
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word.find_first_of("./") != std::string::npos && overwrites(output, word);
  });
}

void require_no_other_argument(const FileClaim::Entry& output) {
  const auto own = std::ranges::find(claims.arguments, output.path, &CommandArgument::value);
  for (auto other = claims.arguments.begin(); other != claims.arguments.end(); ++other) {
    if (other == own || !names_output(other->value, output)) continue;
    throw Error("{} and {} name one file, '{}', which would be overwritten",
                own != claims.arguments.end() ? own->option : "an output", other->option,
                output.path);
  }
}

/// A subject may include, import or load any such file without naming it, and no output is one.
bool holds_code(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  const std::vector<std::string> endings = split_words(
      ".c .h .C .H .cc .hh .cpp .hpp .cxx .hxx .c++ .h++ .inc .inl .ipp .tcc .def .s .S .cu .cuh "
      ".hip .cl .py .f .f90 .F90",
      " ");
  if (std::ranges::count(endings, file.extension().string()) > 0) return true;
  std::array<char, 8> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  const std::string_view magic(start.data(), start.size());
  return magic.starts_with("\177ELF") || magic == "!<arch>\n";
}

void release(const FileClaim::Entry* entry) {
  const std::scoped_lock lock(claims.mutex);
  std::erase(claims.live, entry);
  if (entry->path != "-") --claimed_files;
  delete entry;
}

}  // namespace

FileClaim::FileClaim(const std::string& path) {
  const Entry entry{path, behind_links(path)};
  const std::scoped_lock lock(claims.mutex);
  for (const Entry* other : claims.live) {
    if (!overwrites(*other, path)) continue;
    if (path == "-") throw Error("two outputs cannot both go to standard output");
    throw Error("two outputs name one file, '{}', which would be overwritten", path);
  }
  if (overwrites(entry, "/dev/stdout")) {
    throw Error("standard output goes to '{}', which would be overwritten", path);
  }
  require_no_other_argument(entry);
  if (path != "-" && holds_code(entry.target))
    throw Error("'{}' holds source code or a library, which would be overwritten", path);
  entry_ = {new Entry(entry), release};
  claims.live.push_back(entry_.get());
  if (path != "-") ++claimed_files;
}

const fs::path& FileClaim::target() const { return entry_->target; }

void require_unclaimed(const std::string& path) {
  const std::scoped_lock lock(claims.mutex);
  for (const FileClaim::Entry* output : claims.live) {
    if (overwrites(*output, path == "-" ? "/dev/stdin" : path)) {
      throw Error("'{}' is an input, and would be overwritten", output->path);
    }
  }
}

void protect_arguments(const std::vector<CommandArgument>& arguments) {
  const std::scoped_lock lock(claims.mutex);
  claims.arguments = arguments;
  for (const FileClaim::Entry* output : claims.live) require_no_other_argument(*output);
}

bool any_file_claimed() { return claimed_files > 0; }

}  // namespace fpmath::inline support
