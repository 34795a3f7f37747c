// fpmath server: the C source of a program that serves functions by the batch protocol.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/subject/cross/server_source.h"
#include "fpmath/utils/subject/cross/target.h"
#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

struct ServerArguments {
  std::vector<std::string> functions;
  std::string library;
  std::string symbol;
  std::string target;
  std::optional<OutputFile> output;
};

/// Those that were named, or else all that the library defines.
std::vector<Operation> operations_to_serve(const ServerArguments& options) {
  std::vector<Operation> operations;
  if (options.functions != std::vector<std::string>{"all"}) {
    if (!options.library.empty())
      throw Error("--lib is only for 'all'; the library is given when the server is compiled");
    std::ranges::transform(options.functions, std::back_inserter(operations), find_operation);
    return operations;
  }
  if (options.library.empty()) throw Error("'all' needs --lib, a .a or .so file that has them");
  const std::string file = existing_file(options.library);
  const std::vector<std::string> defined = defined_functions(file, !is_archive(file));
  std::ranges::copy_if(all_operations(), std::back_inserter(operations), [&](const Operation& one) {
    return std::ranges::binary_search(defined, symbol_from(options.symbol, one.name()));
  });
  if (operations.empty())
    throw Error("{} has none of the functions that fpmath knows", options.library);
  return operations;
}

ExitStatus run(const ServerArguments& options) {
  const DataModel model = model_of(find_target(options.target));
  const std::vector<Operation> operations = operations_to_serve(options);
  if (operations.size() > 1 && symbol_from(options.symbol, "") == options.symbol &&
      !options.symbol.empty()) {
    throw Error("--symbol needs exactly one function, or a pattern such as 'cr_{{}}'");
  }
  std::vector<ServedFunction> functions;
  for (const Operation& operation : operations) {
    const std::string symbol = symbol_from(options.symbol, operation.name());
    if (!has_only_names_and("", symbol))
      throw Error("'{}' is not the name of a C function; give one with --symbol", symbol);
    functions.push_back({in_model(operation, model), symbol});
  }
  const std::string source = server_source(functions, model, Binding::linked);
  options.output ? options.output->write(source) : OutputFile("-").write(source);
  return ExitStatus::done;
}

}  // namespace

Command add_server_command(CLI::App& app) {
  const auto options = std::make_shared<ServerArguments>();
  CLI::App* command = app.add_subcommand(
      "server", "Write a C program that serves functions from a board or a simulator");
  add_positional(*command, "FUNC", options->functions, "C names such as expf, or all")->required();
  add_value(*command, "--lib", "FILE", options->library,
            "For `all`: the .a or .so file, for any processor, that has the functions");
  add_value(*command, "--symbol", "NAME", options->symbol,
            "The symbol to call, or a pattern such as 'cr_{}'; give the audit the same");
  add_target_option(*command, options->target);
  add_output_option(*command, "--output", options->output, "Write it to this file");
  return {command, [options] { return run(*options); }};
}

}  // namespace fpmath
