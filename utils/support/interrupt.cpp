#include "fpmath/utils/support/interrupt.h"

#include <atomic>
#include <csignal>
#include <ctime>

namespace fpmath::inline support {
namespace {

/// When the first signal came, or 0.
std::atomic<std::time_t> received = 0;

/// `timeout` and some launchers send one signal twice: to the process, and to its group.
void on_interrupt(int number) {
  const std::time_t now = std::time(nullptr);
  if (received == 0) received = now;
  if (now - received < 2) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void defer_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() { return received != 0; }

}  // namespace fpmath::inline support
