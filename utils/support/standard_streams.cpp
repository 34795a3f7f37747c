#include "fpmath/utils/support/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/file_claim.h"
#include "fpmath/utils/support/printable.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline support {
namespace {

std::atomic<int> printing_errno = 0;

void on_closed_pipe(int number) {
  if (any_file_claimed()) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// It never fails, since fmt throws if a stream refuses its text.
ssize_t write_escaped(void*, const char* text, std::size_t size) {
  write_whole(STDERR_FILENO, terminal_text({text, size}));
  return static_cast<ssize_t>(size);
}

}  // namespace

void outlive_closed_streams() {
  // Otherwise the next file to be opened would take a closed stream's place, and get its text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // Unlike SIG_IGN, a handler does not pass to the programs that this one starts.
  std::signal(SIGPIPE, on_closed_pipe);
  stderr = fopencookie(nullptr, "w", {nullptr, write_escaped, nullptr, nullptr});
  std::setvbuf(stderr, nullptr, _IONBF, 0);
}

void print_text(std::string_view text) {
  const bool printed =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!printed && errno != EPIPE) printing_errno = errno;
}

void require_printed() {
  if (printing_errno != 0)
    throw Error("cannot write standard output: {}", std::strerror(printing_errno));
}

}  // namespace fpmath::inline support
