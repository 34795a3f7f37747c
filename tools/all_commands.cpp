// The commands of fpmath.
#include "fpmath/tools/commands.h"

namespace fpmath {

std::vector<Command> add_commands(CLI::App& app) {
  return {
      add_check_command(app),   add_audit_command(app), add_explain_command(app),
      add_conform_command(app), add_hard_command(app),  add_list_command(app),
      add_compare_command(app), add_diff_command(app),  add_report_command(app),
      add_bench_command(app),   add_sum_command(app),   add_atomics_command(app),
      add_stencil_command(app), add_trace_command(app), add_server_command(app),
  };
}

}  // namespace fpmath
