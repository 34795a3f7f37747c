#include "fpmath/utils/subject/native/toolchain.h"

#include <set>
#include <sstream>

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {

std::vector<std::string> compiler_command(bool cpp,
                                          std::initializer_list<std::vector<std::string>> parts) {
  std::vector<std::string> command = command_in(cpp ? "CXX" : "CC", cpp ? "c++" : "cc");
  for (const auto& words : parts) command.insert(command.end(), words.begin(), words.end());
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
  std::set<std::string> names;
  for (const std::string& line : split_words(result.output, "\n")) {
    std::string name;
    std::string type;
    std::istringstream(line) >> name >> type;
    name = name.substr(0, name.find('@'));
    // Only C identifiers, which may go into generated source.
    if (has_only_names_and("", name) && (type == "T" || type == "W" || type == "i"))
      names.insert(name);
  }
  return {names.begin(), names.end()};
}

}  // namespace fpmath::inline subject
