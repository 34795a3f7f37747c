// The fpmath command: parses the command line, runs one subcommand and reports its errors.
#include <CLI/CLI.hpp>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

#include "fpmath/tools/arguments.h"
#include "fpmath/tools/commands.h"
#include "fpmath/tools/libraries.h"
#include "fpmath/tools/manual.h"
#include "fpmath/utils/oracle/types/thread_safety.h"
#include "fpmath/utils/subject/load_failure.h"
#include "fpmath/utils/subject/worker/server.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/standard_streams.h"
#include "fpmath/utils/watch/copy.h"

namespace fpmath {
namespace {

ExitStatus run(int argc, char** argv) {
  CLI::App app("How wrong is a floating-point function, on which input, and how fast is it?",
               "fpmath");
  app.set_version_flag("--version", "fpmath " FPMATH_VERSION);
  add_manual_options(app);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = add_commands(app);

  if (argc > 1 && argv[1][0] != '-') {
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const Command& command : commands) names.push_back(command.options->get_name());
    if (std::ranges::count(names, argv[1]) == 0) throw unknown_name("command", argv[1], names);
  }
  try {
    parse_arguments(app, {argv + 1, argv + argc});
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::done;
  }
  require_thread_safe_oracle();
  for (const Command& command : commands) {
    if (command.options->parsed()) return command.run();
  }
  std::fputs(app.help().c_str(), stderr);
  return ExitStatus::bad_usage;
}

constexpr const char* advice_on_limits = "raise ulimit -v or -u, or lower --threads";

/// While this lives, a library's call of `exit` gives status 2. OpenMP calls it with 1 when it
/// cannot start a thread, which would read as a broken limit.
class ExitGuard {
 public:
  ExitGuard() {
    std::atexit([] {
      if (has_ended) return;
      std::fprintf(stderr, "fpmath: the run cannot go on; if it lacks memory or threads, %s\n",
                   advice_on_limits);
      std::_Exit(static_cast<int>(ExitStatus::bad_usage));
    });
  }
  ~ExitGuard() { has_ended = true; }
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;

 private:
  static inline std::atomic<bool> has_ended = false;
};

}  // namespace
}  // namespace fpmath

int main(int argc, char** argv) {
  fpmath::serve_if_worker(argc, argv, fpmath::open_library_here, fpmath::watch::watched_copy);
  fpmath::outlive_closed_streams();
  const fpmath::ExitGuard guard;
  try {
    const fpmath::ExitStatus status = fpmath::run(argc, argv);
    fpmath::require_printed();
    return static_cast<int>(status);
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "fpmath: out of memory; %s\n", fpmath::advice_on_limits);
    return static_cast<int>(fpmath::ExitStatus::bad_usage);
  } catch (const std::exception& error) {
    fmt::print(stderr, "fpmath: {}\n", error.what());
    const bool crashed = dynamic_cast<const fpmath::LoadFailure*>(&error) != nullptr;
    return static_cast<int>(crashed ? fpmath::ExitStatus::subject_crashed
                                    : fpmath::ExitStatus::bad_usage);
  }
}
