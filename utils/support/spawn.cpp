#include "fpmath/utils/support/spawn.h"

#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "fpmath/utils/support/error.h"

namespace fpmath::inline support {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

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

}  // namespace fpmath::inline support
