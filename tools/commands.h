// The subcommands. Each adds its options to the command line, and is defined in a file of its own.
#pragma once

#include <functional>
#include <vector>

#include "fpmath/utils/support/exit_status.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace fpmath {

struct Command {
  CLI::App* options;
  /// Runs after parsing, if this subcommand was named. Throws `Error` on bad input.
  std::function<ExitStatus()> run;
};

/// All that this program has, in the order of the help.
std::vector<Command> add_commands(CLI::App& app);

Command add_audit_command(CLI::App& app);
Command add_explain_command(CLI::App& app);
Command add_conform_command(CLI::App& app);
Command add_check_command(CLI::App& app);
Command add_hard_command(CLI::App& app);
Command add_compare_command(CLI::App& app);
Command add_diff_command(CLI::App& app);
Command add_report_command(CLI::App& app);
Command add_list_command(CLI::App& app);
Command add_bench_command(CLI::App& app);
Command add_sum_command(CLI::App& app);
Command add_atomics_command(CLI::App& app);
Command add_stencil_command(CLI::App& app);
Command add_trace_command(CLI::App& app);
Command add_server_command(CLI::App& app);

}  // namespace fpmath
