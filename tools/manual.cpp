#include "fpmath/tools/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/tools/libraries.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

std::vector<const CLI::Option*> shown_options(const CLI::App& command) {
  return command.get_options(
      [](const CLI::Option* option) { return !option->get_group().empty(); });
}

/// `text` as lines that roff prints as they are.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '`': escaped += "\\(ga"; break;
      case '\n': escaped += "\n\\&"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string man_options(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : shown_options(command)) {
    if (option == command.get_help_ptr() && command.get_parent() != nullptr) continue;
    const std::string value = option->get_expected_max() > 0 ? option->get_type_name() : "";
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option->get_name(true, true)),
                        roff(value), roff(option->get_description()));
    if (!option->get_default_str().empty()) {
      text += roff(fmt::format("(default: {})", option->get_default_str())) + '\n';
    }
  }
  return text;
}

std::string man_page(const CLI::App& app) {
  std::string text = fmt::format(R"(.TH FPMATH 1 "" "fpmath {}" "User Commands"
.SH NAME
fpmath \- conformance and performance harness for floating-point math
.SH SYNOPSIS
\fBfpmath\fR \fICOMMAND\fR [\fIOPTION\fR]... [\fIARGUMENT\fR]...
.SH DESCRIPTION
{}
Results go to standard output; progress and errors go to standard error.
.SH OPTIONS
{}.SH COMMANDS
)",
                                 FPMATH_VERSION, roff(app.get_description()), man_options(app));
  for (const CLI::App* command : app.get_subcommands({})) {
    text += fmt::format(".SS fpmath {}\n{}\n{}", command->get_name(),
                        roff(command->get_description()), man_options(*command));
    if (const std::string footer = command->get_footer(); !footer.empty()) {
      text += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(footer));
    }
  }
  return text + R"(.SH EXIT STATUS
.TP
0
Done, and within all limits.
.TP
1
A limit, rule or baseline was broken.
.TP
2
Bad usage, bad input, or a missing library or device.
.TP
3
The subject crashed or hung.
.TP
130
Interrupted; the report is partial.
.SH EXAMPLES
.nf
fpmath audit expf
fpmath audit expf \-\-lib ./libmine.so \-\-rounding all \-\-max\-ulp 1
fpmath explain expf \-\- \-0x1.ce651ep\-8
.fi)";
}

/// What may follow an option, or stand for a positional argument.
struct Completions {
  std::vector<std::string> words{};
  bool files = false;
};

Completions completions_of(const CLI::Option& option) {
  const std::string label = option.get_name();
  const std::string type = option.get_type_name();
  const bool names_file =
      option.get_positional() ? label != "FUNC" && label != "X" : type.starts_with("FILE");
  Completions found{.files = names_file};
  const auto add_names = [&](const auto& items) {
    for (const auto item : items) found.words.emplace_back(name(item));
    found.words.emplace_back("all");
  };
  if (label == "--lib") return {library_names(), true};
  if (label == "--completion") return {{"bash"}};
  if (label == "--rounding") add_names(all_roundings);
  if (label == "--denormals") add_names(all_denormals);
  if (label == "FUNC" || type.starts_with("FUNC")) found.words = {"$functions"};
  if (label == "--range") {
    for (const Range& range : named_ranges(find_operation("expf")))
      found.words.push_back(range.name);
  }
  if (type.find('|') != std::string::npos && type == lower_case(type)) {
    found.words = CLI::detail::split(type, '|');
  }
  return found;
}

/// The arms of a `case` on "COMMAND PREVIOUS_WORD".
std::string bash_cases(const CLI::App& command, std::string_view command_word) {
  std::string text;
  std::vector<std::string> flags;
  Completions positional;
  const auto assignments = [](const Completions& found) {
    return fmt::format("words=\"{}\" files={:d}", fmt::join(found.words, " "), found.files);
  };
  for (const CLI::App* child : command.get_subcommands({}))
    positional.words.push_back(child->get_name());
  for (const CLI::Option* option : shown_options(command)) {
    std::vector<std::string> names;
    for (const std::string& word : option->get_lnames()) names.push_back("--" + word);
    for (const std::string& word : option->get_snames()) names.push_back("-" + word);
    const Completions found = completions_of(*option);
    if (names.empty()) {
      positional.files = positional.files || found.files;
      if (!found.words.empty()) positional.words = found.words;
    }
    for (const std::string& flag : names) {
      flags.push_back(flag);
      if (option->get_expected_max() == 0) continue;
      text += fmt::format("    '{} {}') {} ;;\n", command_word, flag, assignments(found));
    }
  }
  return text + fmt::format("    '{} '*) flags='{}' {} ;;\n", command_word, fmt::join(flags, " "),
                            assignments(positional));
}

std::string bash_completion(const CLI::App& app) {
  std::vector<std::string> functions;
  for (const Operation& operation : all_operations()) functions.push_back(operation.name());
  std::string cases = bash_cases(app, "");
  for (const CLI::App* command : app.get_subcommands({}))
    cases += bash_cases(*command, command->get_name());
  return fmt::format(R"sh(# Completion of fpmath for bash, from `fpmath --completion bash`.
_fpmath() {{
  local functions='{}'
  local flags='' words='' files=0 command='' typed before
  # Bash's own words break at colons and equals signs, which values and options hold.
  local line=${{COMP_LINE:0:COMP_POINT}}
  local current=${{line##* }}
  read -ra typed <<<"${{line%"$current"}}"
  before=${{typed[-1]}}
  [[ ${{typed[1]-}} == -* ]] || command=${{typed[1]-}}
  [[ $current != --*=* ]] || before=${{current%%=*}} current=${{current#*=}}
  case "$command $before" in
{}  esac
  [[ $current != -* ]] || words=$flags files=0
  local list=${{current%"${{current##*,}}"}}
  mapfile -t COMPREPLY < <(compgen -P "$list" -W "$words" -- "${{current##*,}}")
  if [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then
    COMPREPLY=("${{COMPREPLY[@]#"${{current%:*}}:"}}")
  elif ((files)); then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$current")
  fi
}}
complete -F _fpmath fpmath)sh",
                     fmt::join(functions, " "), cases);
}

}  // namespace

void add_manual_options(CLI::App& app) {
  // Like --version, these print their text and end the run.
  app.add_flag_callback(
      "--man", [&app] { throw CLI::CallForVersion(man_page(app), 0); },
      "Print the man page, as roff");
  app.add_option_function<std::string>(
         "--completion",
         [&app](const std::string& shell) {
           if (shell != "bash")
             throw unknown_name("shell", shell, std::vector<std::string>{"bash"});
           throw CLI::CallForVersion(bash_completion(app), 0);
         },
         "Print the completion script for bash")
      ->type_name("SHELL");
}

}  // namespace fpmath
