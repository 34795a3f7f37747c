#include "fpmath/utils/subject/native/toolchain.h"

#include <algorithm>
#include <sstream>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"

namespace fpmath::inline subject {

std::vector<std::string> compiler_command(bool cpp, std::initializer_list<std::string> arguments) {
  std::vector<std::string> command = command_in(cpp ? "CXX" : "CC", cpp ? "c++" : "cc");
  command.insert(command.end(), arguments);
  return command;
}

void run_compiler(const std::string& path, std::vector<std::string> command) {
  ProcessResult result = run_process(std::move(command));
  result.output.erase(result.output.find_last_not_of('\n') + 1);
  if (!result.succeeded) throw Error("cannot build '{}':\n{}", path, result.output);
}

std::vector<std::string> defined_functions(const std::string& path, bool shared) {
  const ProcessResult result =
      run_process({"nm", "--portability", "--defined-only", shared ? "-D" : "-g", path});
  if (!result.succeeded) throw Error("'{}' is not a library", path);
  std::vector<std::string> names;
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::string type;
    std::istringstream(line) >> name >> type;
    name = name.substr(0, name.find('@'));
    // Only C identifiers, which may go into generated source.
    const bool identifier =
        std::ranges::all_of(name, [](unsigned char c) { return c == '_' || std::isalnum(c) != 0; });
    if (identifier && (type == "T" || type == "W" || type == "i")) names.push_back(name);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace fpmath::inline subject
