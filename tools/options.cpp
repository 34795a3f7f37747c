#include "fpmath/tools/options.h"

#include <omp.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cmath>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/printable.h"
#include "fpmath/utils/support/standard_streams.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

constexpr int max_threads = 4096;

/// `all` stands for the modes that this processor has.
bool is_among_all(Rounding) { return true; }
bool is_among_all(Denormals mode) { return cpu_supports(mode); }

/// The modes that `words` name, in the order given and without repeats.
template <typename Kind>
std::vector<Kind> parse_modes(const std::vector<std::string>& words, std::string_view what,
                              const std::array<Kind, 4>& all) {
  std::vector<std::string> names{"all"};
  for (const Kind mode : all) names.emplace_back(name(mode));
  std::vector<Kind> modes;
  for (const std::string& word : words) {
    const std::string lower = lower_case(word);
    if (std::ranges::count(names, lower) == 0) throw unknown_name(what, word, names);
    for (const Kind mode : all) {
      const bool named = lower == "all" ? is_among_all(mode) : lower == name(mode);
      if (named && std::ranges::count(modes, mode) == 0) modes.push_back(mode);
    }
  }
  return modes;
}

template <typename Kind>
void add_mode_option(CLI::App& command, const std::string& what, const std::string& help,
                     const std::array<Kind, 4>& all, std::vector<Kind>& modes) {
  modes = {all.front()};
  command
      .add_option_function<std::vector<std::string>>(
          "--" + what,
          [&modes, &all, what](const auto& words) {
            modes = parse_modes(words, what + " mode", all);
          },
          help)
      ->type_name("MODES")
      ->delimiter(',')
      ->allow_extra_args(false);
}

}  // namespace

CLI::Option* add_table_options(CLI::App& command, TableOptions& table, const std::string& columns) {
  CLI::Option* column = add_value(command, "--column", "NAME|N", table.columns, columns);
  add_choice(command, "--header", table.header, {{"yes", true}, {"no", false}},
             "Whether a table's first row holds names (default: by its cells)")
      ->type_name("yes|no");
  add_choice(command, "--decimal", table.decimal,
             {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
             "A table's decimal mark; the other may then group thousands")
      ->type_name("point|comma");
  return column;
}

void add_encodings_option(CLI::App& command, Notation& notation) {
  command.add_flag_callback(
      "--encodings", [&notation] { notation = Notation::encodings; },
      "Read arguments and bounds as bit patterns in hex, such as 0x3f800000");
}

void add_threads_option(CLI::App& command, int& threads) {
  threads = omp_get_max_threads();
  add_integer(command, "--threads", threads, 1, max_threads, "Threads to use (default: all cores)");
}

void add_rounding_option(CLI::App& command, std::vector<Rounding>& modes) {
  add_mode_option(command, "rounding", "nearest (default), up, down, zero, a list of them, or all",
                  all_roundings, modes);
}

void add_denormals_option(CLI::App& command, std::vector<Denormals>& modes) {
  add_mode_option(command, "denormals", "ieee (default), ftz, daz, ftz-daz, a list of them, or all",
                  all_denormals, modes);
}

CLI::Option* add_output_option(CLI::App& command, const std::string& flag,
                               std::optional<OutputFile>& file, const std::string& help) {
  return command
      .add_option_function<std::string>(
          flag, [&file](const std::string& path) { file.emplace(path); }, help)
      ->type_name("FILE");
}

void add_json_option(CLI::App& command, std::optional<OutputFile>& file) {
  add_output_option(
      command, "--json", file,
      "Write JSON to this file; - writes it to standard output, in place of the text");
}

void add_resume_option(CLI::App& command, std::string& path) {
  add_value(command, "--resume", "FILE", path,
            "Keep finished work in this file, and skip what it holds");
}

CLI::Validator finite_number(bool zero_allowed) {
  return {[zero_allowed](const std::string& text) {
            double x = 0;
            const bool fits = CLI::detail::lexical_cast(text, x) && std::isfinite(x) &&
                              (x > 0 || (x == 0 && zero_allowed));
            return fits ? ""
                        : fmt::format("'{}' is not a number {} 0", text,
                                      zero_allowed ? "of at least" : "above");
          },
          ""};
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "fpmath: note: {}\n", note);
}

void print_unless_json(const std::optional<OutputFile>& json, const std::string& text) {
  if (!is_printed(json)) print_text(terminal_text(text));
}

}  // namespace fpmath
