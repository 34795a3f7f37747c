// fpmath list: the functions, libraries, ranges and devices.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/device_libraries.h"
#include "fpmath/tools/libraries.h"
#include "fpmath/tools/options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/load_failure.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/survey.h"
#include "fpmath/utils/subject/program/program_library.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/json_document.h"
#include "fpmath/utils/support/parallel.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath {
namespace {

/// Appends a word to an indented paragraph.
void add_wrapped(std::string& text, const std::string& word) {
  if (text.size() - text.rfind('\n') + word.size() > 96) text += "\n ";
  text += ' ' + word;
}

std::string list_functions(Json& document) {
  std::string text = "Functions (add f for binary32, l for long double, f128, f16 or bf16):\n ";
  for (const Function& function : all_functions()) {
    if (function.result_index == 0 && !function.narrows()) add_wrapped(text, function.name);
  }
  text += "\nNarrowing operations (also put f, d, f16 or bf16 in front, for the result):\n ";
  for (const Function& function : all_functions()) {
    if (function.narrows()) add_wrapped(text, function.name);
  }
  for (const Operation& operation : all_operations())
    document["functions"].push_back(operation.name());
  text += "\n\nFormulas, with the same endings:\n ";
  for (const auto& [entry, formula] : named_formulas()) {
    text += fmt::format(" {}", entry);
    document["formulas"][std::string(entry)] = formula;
  }
  return text + "\n\n";
}

Json describe_library(const std::string& spec) {
  Json entry{{"library", spec}};
  try {
    const auto library = open_library(spec);
    std::vector<Operation> operations(all_operations().begin(), all_operations().end());
    std::erase_if(operations, [&](const Operation& one) { return !library->has(one); });
    if (operations.empty()) throw Error("it has no function that fpmath knows");
    const SubjectInfo info = library->subject(operations.front())->info();
    entry["version"] = info.version;
    entry["target"] = info.target;
    for (const Operation& operation : operations) entry["functions"].push_back(operation.name());
  } catch (const Error& absence) {
    entry["absent"] = absence.what();
  }
  return entry;
}

std::string list_libraries(Json& document) {
  std::vector<std::string> specs = library_names();
  // Importing each framework would take many seconds.
  std::erase_if(specs, is_python_library);
  std::vector<Json> entries(specs.size());
  parallel_for(specs.size(), omp_get_max_threads(),
               [&](std::size_t i, int) { entries[i] = describe_library(specs[i]); });
  Table table({{"name"}, {"functions", Table::Align::right}, {"version"}, {"runs on"}});
  for (const Json& entry : entries) {
    if (entry.contains("absent")) {
      table.add({entry["library"], "0", "", "absent: " + entry["absent"].get<std::string>()});
    } else {
      table.add({entry["library"], std::to_string(entry["functions"].size()), entry["version"],
                 entry["target"]});
    }
  }
  document["libraries"] = entries;
  return fmt::format("Libraries:\n{}  Not tried here: {}, exec:COMMAND\n\n", table.text(),
                     fmt::join(program_library_names(), ", "));
}

/// The functions of one library, and its other exports by what keeps each from being tested.
std::string list_exports(const std::string& spec, const Library& library, Json& document) {
  Json& entry = document["libraries"].emplace_back();
  entry["library"] = spec;
  entry["functions"] = entry["exports"] = Json::array();
  std::string names;
  std::vector<SurveyedExport> exports = survey(library);
  std::string misfits;
  for (const Operation& operation : all_operations()) {
    try {
      if (!library.has(operation)) continue;
      // Only a file's functions may have other types.
      if (is_path(spec) && !exports.empty()) (void)library.subject(operation);
    } catch (const LoadFailure&) {
      throw;
    } catch (const Error& unfit) {
      if (exports.empty()) throw;
      misfits += fmt::format("Not tested as {}: {}\n", operation.name(), unfit.what());
      entry["unfit"][operation.name()] = unfit.what();
      for (SurveyedExport& one : exports) {
        if (one.function == operation.name() && one.variant.empty()) one.function.clear();
      }
      continue;
    }
    entry["functions"].push_back(operation.name());
    add_wrapped(names, operation.name());
  }
  std::string text =
      fmt::format("Functions of {} ({}):\n {}\n", spec, entry["functions"].size(), names) + misfits;

  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [symbol, function, variant, reason, namesake] : exports) {
    Json& one = entry["exports"].emplace_back();
    one["symbol"] = symbol;
    if (!function.empty()) one["function"] = function;
    if (!variant.empty()) {
      one["library"] = without_variant(spec) + variant;
      groups[fmt::format("In --lib {}{}", without_variant(spec), variant)].push_back(symbol);
    }
    if (!reason.empty()) {
      one["reason"] = reason;
      groups["Not tested: " + reason].push_back(symbol);
    }
  }
  constexpr std::size_t most_shown = 24;
  for (const auto& [heading, symbols] : groups) {
    text += fmt::format("{} ({}):\n ", heading, with_commas(symbols.size()));
    for (std::size_t i = 0; i < std::min(symbols.size(), most_shown); ++i)
      add_wrapped(text, symbols[i]);
    text += symbols.size() > most_shown ? " ... (--json has all)\n" : "\n";
  }
  return text + '\n';
}

std::string list_devices(Json& document) {
  const std::vector<std::string> devices = device_descriptions();
  document["devices"] = devices;
  return fmt::format("Devices:\n  {}\n\n", fmt::join(devices, "\n  "));
}

std::string list_ranges(const Operation& operation, Json& document) {
  Table table({{""}, {""}});
  for (const Range& range : named_ranges(operation)) {
    const std::string bounds = describe(range, operation.argument_type());
    table.add({range.name, bounds});
    document["ranges"][operation.name()][range.name] = bounds;
  }
  for (const Type type : operation.signature.arguments())
    document["arguments"][operation.name()].push_back(type.format_name());
  return fmt::format("Ranges of {}:\n{}", operation.name(), table.text());
}

}  // namespace

Command add_list_command(CLI::App& app) {
  const auto functions = std::make_shared<std::vector<std::string>>();
  const auto json = std::make_shared<std::optional<OutputFile>>();
  CLI::App* command =
      app.add_subcommand("list", "Show the functions, libraries, ranges and devices");
  add_positional(*command, "FUNC", *functions, "Show only the named ranges of these functions");
  const auto subjects = std::make_shared<SubjectOptions>();
  subjects->add_to(*command);
  command->get_option("--lib")->description(
      "Show only this library's functions, and the exports that cannot be tested");
  for (const char* other : {"--symbol", "--cflags"}) command->get_option(other)->needs("--lib");
  add_json_option(*command, *json);
  return {command, [functions, subjects, json] {
            Json document = json_document("list");
            std::string text;
            if (subjects->names_library()) {
              const auto opened = subjects->open({"all"});
              for (std::size_t i = 0; i < opened.specs.size(); ++i)
                text += list_exports(opened.specs[i], *opened.libraries[i], document);
            } else if (functions->empty()) {
              document["profiles"] = Profile::built_in_names();
              text = list_functions(document);
              text += list_libraries(document);
              text += list_devices(document);
              text += fmt::format("Profiles: {}\n\n", fmt::join(Profile::built_in_names(), ", "));
              functions->emplace_back("expf");
            }
            for (const std::string& function : *functions)
              text += list_ranges(find_operation(function), document);
            print_unless_json(*json, text);
            if (*json) (*json)->write(json_text(document));
            return ExitStatus::done;
          }};
}

}  // namespace fpmath
