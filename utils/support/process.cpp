#include "fpmath/utils/support/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/memory_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {
namespace {

/// Gives 0, or the number of an error.
int hand_over_files(posix_spawn_file_actions_t& actions, std::vector<int> files, bool only_these) {
  const int count = static_cast<int>(files.size());
  if (only_these) {
    // By way of higher numbers, so that no file is overwritten before its turn.
    int spare = count;
    for (const int file : files) spare = std::max(spare, file + 1);
    for (int& file : files) {
      if (posix_spawn_file_actions_adddup2(&actions, file, spare) != 0) return EMFILE;
      file = spare++;
    }
  }
  for (int i = 0; i < count; ++i) {
    if (files[i] >= 0) posix_spawn_file_actions_adddup2(&actions, files[i], i);
  }
  return only_these ? posix_spawn_file_actions_addclosefrom_np(&actions, count) : 0;
}

}  // namespace

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> own_environment() {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  return environment;
}

pid_t spawn(Spawn request) {
  // A launcher may pass this signal on as ignored, and then no child's status is kept.
  if (struct sigaction action{};
      sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
    std::signal(SIGCHLD, SIG_DFL);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int failure = hand_over_files(actions, request.files, request.apart);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (request.apart) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  if (failure == 0)
    failure =
        posix_spawnp(&child, request.program.c_str(), &actions, &attributes,
                     c_strings(request.command).data(), c_strings(request.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error("cannot run '{}': {}", request.command[0], std::strerror(failure));
  return child;
}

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

std::string joined_command(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + shell_quoted(word);
  return text;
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
