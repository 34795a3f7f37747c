// The commands of fpmath-audit.
#include "fpmath/tools/commands.h"

namespace fpmath {

std::vector<Command> add_commands(CLI::App& app) {
  return {add_audit_command(app), add_explain_command(app)};
}

}  // namespace fpmath
