#include "fpmath/utils/trace/launch.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/timing.h"
#include "fpmath/utils/support/turns.h"
#include "fpmath/utils/trace/agent_image.h"
#include "fpmath/utils/trace/executable.h"

namespace fpmath::trace {
namespace {

std::atomic<pid_t> running_child;

void relay(int signal, siginfo_t* info, void*) {
  // What the terminal sends reaches the child by itself.
  if (info->si_code != SI_KERNEL && running_child > 0) kill(running_child, signal);
}

/// While it lives, signals that are meant for the program go to it. Ignored ones stay ignored.
class RelayedSignals {
 public:
  RelayedSignals() {
    struct sigaction action{};
    action.sa_sigaction = relay;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
      sigaction(signal, nullptr, &before_[signal]);
      if (before_[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
    }
  }
  ~RelayedSignals() {
    running_child = 0;
    for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
  }
  RelayedSignals(const RelayedSignals&) = delete;
  RelayedSignals& operator=(const RelayedSignals&) = delete;

 private:
  std::map<int, struct sigaction> before_;
};

/// Adds to a variable that is a list with colons.
void extend(std::vector<std::string>& environment, const std::string& name,
            const std::string& item) {
  for (std::string& entry : environment) {
    if (!entry.starts_with(name + '=')) continue;
    entry += ':' + item;
    return;
  }
  environment.push_back(name + '=' + item);
}

}  // namespace

SharedLog::SharedLog(const Orders& orders)
    : log_(nullptr, [](Log* log) { munmap(log, sizeof(Log)); }) {
  void* memory = MAP_FAILED;
  if (ftruncate(file_.descriptor(), sizeof(Log)) == 0) {
    memory = mmap(nullptr, sizeof(Log), PROT_READ | PROT_WRITE, MAP_SHARED, file_.descriptor(), 0);
  }
  if (memory == MAP_FAILED) throw Error("cannot make the trace's log: {}", std::strerror(errno));
  log_.reset(static_cast<Log*>(memory));
  log_->orders = orders;
  log_->awaited = 1;
}

void SharedLog::close() const {
  // Helpers often end just after their parent.
  for (int tries = 0; flock(file_.descriptor(), LOCK_EX | LOCK_NB) != 0; ++tries) {
    log_->outlived = tries == 50;
    if (log_->outlived) return;
    usleep(5000);
  }
}

Program::Program(std::vector<std::string> command)
    : command_(std::move(command)), path_(find_program(command_.front())), agent_(agent_image()) {
  if (std::getenv(log_variable) != nullptr) throw Error("a trace cannot run inside another");
}

Timed Program::run(const SharedLog& log, Streams streams) const {
  std::vector<std::string> environment = own_environment();
  if (const auto obstacle = obstacle_in(path_); !obstacle || !obstacle->foreign_loader) {
    extend(environment, "LD_PRELOAD", agent_.path());
    extend(environment, log_variable, log.path());
    // AddressSanitizer would refuse to start behind a preloaded library.
    extend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  }
  const RelayedSignals relayed;
  Timed timed;
  siginfo_t end{};
  timed.seconds = seconds_of([&] {
    running_child =
        spawn({command_, path_, environment, {streams.input, streams.output, streams.errors}});
    while (waitid(P_PID, running_child, &end, WEXITED | WNOWAIT) != 0) {
      if (errno != EINTR) throw Error("cannot wait for '{}': {}", path_, std::strerror(errno));
    }
  });
  timed.without_core = seconds_without_core(end.si_pid);
  waitpid(running_child.exchange(0), nullptr, 0);
  log.close();
  (end.si_code == CLD_EXITED ? timed.ending.status : timed.ending.signal) = end.si_status;
  return timed;
}

void end_like(Ending ending) {
  std::fflush(nullptr);
  if (ending.signal != 0) {
    // The program's core dump is the one that matters.
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(ending.signal, SIG_DFL);
    std::raise(ending.signal);
  }
  std::_Exit(ending.signal != 0 ? 128 + ending.signal : ending.status);
}

}  // namespace fpmath::trace
