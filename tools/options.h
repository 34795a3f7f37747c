// Options that several subcommands share.
#pragma once

#include <CLI/App.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/support/output_file.h"
#include "fpmath/utils/support/table_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {

/// An argument that is known by its place.
CLI::Option* add_positional(CLI::App& command, const std::string& name, auto& value,
                            const std::string& help) {
  return command.add_option(name, value, help)->type_name("");
}

/// An option whose value the help calls `type`. A list takes one value each time that it is given.
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& type,
                       auto& value, const std::string& help) {
  return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
}

/// An option whose value is a whole number from `least` to `most`.
CLI::Option* add_integer(CLI::App& command, const std::string& flag, auto& value, int least,
                         int most, const std::string& help) {
  return add_value(command, flag, "N", value, help)->check(CLI::Range(least, most).description(""));
}

/// Accepts a finite number above 0, or also 0 itself.
[[nodiscard]] CLI::Validator finite_number(bool zero_allowed);

/// An option whose value is a finite number from 0 up.
CLI::Option* add_amount(CLI::App& command, const std::string& flag, const std::string& type,
                        auto& value, const std::string& help) {
  return add_value(command, flag, type, value, help)->check(finite_number(true));
}

/// An option whose value is a finite number above 0.
CLI::Option* add_positive(CLI::App& command, const std::string& flag, const std::string& type,
                          auto& value, const std::string& help) {
  return add_value(command, flag, type, value, help)->check(finite_number(false));
}

/// An option whose value is one of the names in `choices`, in any letter case.
template <typename Value>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Value& value,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  return command
      .add_option_function<std::string>(
          flag,
          [=, &value](const std::string& word) {
            std::vector<std::string> names;
            names.reserve(choices.size());
            for (const auto& choice : choices) names.push_back(choice.first);
            const auto found = choices.find(lower_case(word));
            if (found == choices.end()) throw unknown_name(flag.substr(2), word, names);
            value = found->second;
          },
          help)
      ->type_name("NAME");
}

/// --column, --header and --decimal, which settle how a table is read. `columns` is the help of
/// --column, which is returned.
CLI::Option* add_table_options(CLI::App& command, TableOptions& table, const std::string& columns);

/// --encodings.
void add_encodings_option(CLI::App& command, Notation& notation);

/// --threads N. `threads` starts as the number of cores that this process may use.
void add_threads_option(CLI::App& command, int& threads);

/// --rounding with a list of modes or `all`. `modes` starts as nearest.
void add_rounding_option(CLI::App& command, std::vector<Rounding>& modes);

/// --denormals with a list of modes or `all`. `modes` starts as ieee.
void add_denormals_option(CLI::App& command, std::vector<Denormals>& modes);

/// An option whose value is a file to write, or -. An unwritable path is refused while the options
/// are parsed.
CLI::Option* add_output_option(CLI::App& command, const std::string& flag,
                               std::optional<OutputFile>& file, const std::string& help);

/// --json, which is such an option.
void add_json_option(CLI::App& command, std::optional<OutputFile>& file);

/// --resume FILE.
void add_resume_option(CLI::App& command, std::string& path);

/// Prints each as a line of standard error.
void print_notes(const std::vector<std::string>& notes);

/// Whether the file was asked for, as -.
[[nodiscard]] inline bool is_printed(const std::optional<OutputFile>& file) {
  return file && file->is_standard_output();
}

/// Prints `text` on standard output with its control characters escaped, unless `json` goes there.
void print_unless_json(const std::optional<OutputFile>& json, const std::string& text);

}  // namespace fpmath
