// Notes each program that a traced process starts, so that one without the agent can be named.
#include <alloca.h>
#include <fcntl.h>
#include <link.h>
#include <paths.h>
#include <spawn.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "fpmath/utils/trace/agent/agent.h"
#include "fpmath/utils/trace/agent/traps.h"
#include "fpmath/utils/trace/path_search.h"

namespace fpmath::trace {
namespace {

using Path = std::array<char, sizeof(Module::path)>;

bool holds(char* const* environment, std::string_view start, const char* part = "") {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with(start) &&
        std::strstr(*environment, part) != nullptr) {
      return true;
    }
  }
  return false;
}

bool loads_agent(char* const* environment) {
  dl_find_object agent;
  return _dl_find_object(static_cast<void*>(&shared_log), &agent) == 0 &&
         holds(environment, log_variable) &&
         holds(environment, "LD_PRELOAD=", agent.dlfo_link_map->l_name);
}

/// Marks `file`, and awaits its agent unless `start()` says that it failed. With `search`, a name
/// without a slash is looked up on PATH.
auto launch(const char* file, char* const* environment, bool search, const auto& start) {
  if (shared_log == nullptr) return start().result;
  const int error = errno;
  Path found{};
  if (search && find_on_path(file, found)) file = found.data();
  if (Module* module = access(file, X_OK) == 0 ? module_named(file) : nullptr)
    module->mark(loads_agent(environment) ? Mark::launched : Mark::launched_without_agent);
  errno = error;
  ++shared_log->awaited;
  const InheritedSignals inherited;
  const auto [result, failed] = start();
  if (failed) --shared_log->awaited;
  return result;
}

template <typename Result>
struct Started {
  Result result;
  bool failed;
};

/// For the functions whose result is 0 if they return after a success.
Started<int> by_status(int status) { return {status, status != 0}; }

/// `name` as seen from a descriptor, which is the file itself if that is empty.
Path path_from(int descriptor, const char* name) {
  Path path{};
  std::size_t length = 0;
  if (descriptor != AT_FDCWD && name[0] != '/') {
    std::array<char, 32> link{"/proc/self/fd/"};
    std::to_chars(link.data() + std::strlen(link.data()), &link.back(), descriptor);
    const int error = errno;
    if (readlink(link.data(), path.data(), path.size() - 2) < 0) errno = error;
    length = std::strlen(path.data());
    if (name[0] != 0) path[length++] = '/';
  }
  std::memcpy(&path[length], name, strnlen(name, path.size() - 1 - length));
  return path;
}

/// Calls `exec(words)` with the arguments up to a null one, after which `rest` then stands.
int with_list(const char* first, va_list& rest, const auto& exec) {
  va_list copy;
  va_copy(copy, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(copy, const char*)) ++count;
  va_end(copy);
  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) words[i] = va_arg(rest, char*);
  return exec(words);
}

}  // namespace

FPMATH_INTERPOSE int execve(const char* path, char* const argv[], char* const envp[]) noexcept {
  return launch(path, envp, false,
                [&] { return by_status(FPMATH_NEXT(execve)(path, argv, envp)); });
}

FPMATH_INTERPOSE int execvpe(const char* file, char* const argv[], char* const envp[]) noexcept {
  return launch(file, envp, true,
                [&] { return by_status(FPMATH_NEXT(execvpe)(file, argv, envp)); });
}

FPMATH_INTERPOSE int fexecve(int fd, char* const argv[], char* const envp[]) noexcept {
  return launch(path_from(fd, "").data(), envp, false,
                [&] { return by_status(FPMATH_NEXT(fexecve)(fd, argv, envp)); });
}

FPMATH_INTERPOSE int execveat(int fd, const char* path, char* const argv[], char* const envp[],
                              int flags) noexcept {
  return launch(path_from(fd, path).data(), envp, false,
                [&] { return by_status(FPMATH_NEXT(execveat)(fd, path, argv, envp, flags)); });
}

FPMATH_INTERPOSE int execv(const char* path, char* const argv[]) noexcept {
  return execve(path, argv, environ);
}

FPMATH_INTERPOSE int execvp(const char* file, char* const argv[]) noexcept {
  return execvpe(file, argv, environ);
}

#define FPMATH_EXEC_LIST(name, call)                                            \
  FPMATH_INTERPOSE int name(const char* file, const char* arg, ...) noexcept {  \
    va_list rest;                                                               \
    va_start(rest, arg);                                                        \
    const int status = with_list(arg, rest, [&](char** argv) { return call; }); \
    va_end(rest);                                                               \
    return status;                                                              \
  }

FPMATH_EXEC_LIST(execl, execv(file, argv))
FPMATH_EXEC_LIST(execlp, execvp(file, argv))
FPMATH_EXEC_LIST(execle, execve(file, argv, va_arg(rest, char* const*)))

FPMATH_INTERPOSE int posix_spawn(pid_t* pid, const char* path,
                                 const posix_spawn_file_actions_t* file_actions,
                                 const posix_spawnattr_t* attrp, char* const argv[],
                                 char* const envp[]) {
  return launch(path, envp, false, [&] {
    return by_status(FPMATH_NEXT(posix_spawn)(pid, path, file_actions, attrp, argv, envp));
  });
}

FPMATH_INTERPOSE int posix_spawnp(pid_t* pid, const char* file,
                                  const posix_spawn_file_actions_t* file_actions,
                                  const posix_spawnattr_t* attrp, char* const argv[],
                                  char* const envp[]) {
  return launch(file, envp, true, [&] {
    return by_status(FPMATH_NEXT(posix_spawnp)(pid, file, file_actions, attrp, argv, envp));
  });
}

FPMATH_INTERPOSE int system(const char* command) {
  return launch(_PATH_BSHELL, environ, false,
                [&] { return Started<int>{FPMATH_NEXT(system)(command), false}; });
}

FPMATH_INTERPOSE FILE* popen(const char* command, const char* modes) {
  return launch(_PATH_BSHELL, environ, false, [&] {
    FILE* const stream = FPMATH_NEXT(popen)(command, modes);
    return Started<FILE*>{stream, stream == nullptr};
  });
}

}  // namespace fpmath::trace
