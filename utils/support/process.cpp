#include "fpmath/utils/support/process.h"

#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <cerrno>
#include <cstring>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/memory_file.h"
#include "fpmath/utils/support/spawn.h"

namespace fpmath::inline support {

ProcessResult run_process(std::vector<std::string> arguments) {
  const MemoryFile input;
  const MemoryFile output;
  const pid_t child =
      spawn({.command = std::move(arguments),
             .files = {input.descriptor(), output.descriptor(), output.descriptor()}});
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, output.content()};
}

std::vector<std::string> split_command(const std::string& text, const std::string& origin) {
  // A path may hold blanks.
  if (std::error_code ignored; std::filesystem::is_regular_file(text, ignored)) return {text};
  wordexp_t split{};
  if (wordexp(text.c_str(), &split, WRDE_NOCMD) != 0) {
    throw Error("{} is not a program and its arguments", origin);
  }
  std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree(&split);
  return words;
}

std::vector<std::string> command_in(const char* variable, const std::string& otherwise) {
  const char* text = std::getenv(variable);
  if (text == nullptr) return {otherwise};
  std::vector<std::string> words = split_command(text, fmt::format("{}='{}'", variable, text));
  if (words.empty()) words.push_back(otherwise);
  return words;
}

std::optional<int> launched_rank() {
  // Set by Open MPI, by MPICH's and Intel's Hydra, and by Slurm's PMI plugins.
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}) {
    if (const char* rank = std::getenv(variable))
      return static_cast<int>(std::strtol(rank, nullptr, 10));
  }
  return std::nullopt;
}

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "fpmath-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw Error("cannot make the directory '{}': {}", pattern, std::strerror(errno));
  }
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace fpmath::inline support
