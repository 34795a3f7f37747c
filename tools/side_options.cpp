#include "fpmath/tools/side_options.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "fpmath/tools/options.h"
#include "fpmath/tools/subject_options.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

/// The length of `spec` if a value of --symbol is for that library alone, and else 0.
std::size_t length_of_scope(const std::string& choice, const std::string& spec) {
  return choice.starts_with(spec + '=') || choice.starts_with(spec + ':') ? spec.size() : 0;
}

bool takes_option(const Selection& selection, const std::string& option) {
  return std::ranges::any_of(selection.subjects, [&](const auto& subject) {
    return std::ranges::any_of(subject->info().arguments, [&](const std::string& argument) {
      return argument.starts_with(option + '=');
    });
  });
}

}  // namespace

void SideOptions::add_to(CLI::App& command) {
  CLI::App one_side;
  one_side.set_help_flag();
  SubjectOptions usual;
  usual.add_to(one_side);
  for (const CLI::Option* option : one_side.get_options()) {
    const std::string name = option->get_name();
    add_value(command, name, option->get_type_name(), values_[name],
              name == "--lib" ? "The old library, and then the new one, as `audit` takes them"
                              : option->get_description());
  }
}

diff::Both<std::string> SideOptions::specs() const {
  const std::vector<std::string>& given = values_.at("--lib");
  if (given.empty()) return {std::string(system_library), std::string(system_library)};
  return {given.front(), given.back()};
}

std::vector<std::string> SideOptions::words_for(std::size_t side) const {
  const diff::Both<std::string> both = specs();
  std::vector<std::string> words;
  for (const auto& [name, values] : values_) {
    std::vector<std::string> by_place;
    for (const std::string& value : values) {
      if (name != "--symbol" || value.find('=') == std::string::npos) {
        by_place.push_back(value);
      } else if (length_of_scope(value, both[side]) >= length_of_scope(value, both[1 - side])) {
        words.push_back(fmt::format("{}={}", name, value));
      }
    }
    if (by_place.size() > (name == "--timeout" ? 1U : 2U)) {
      throw Error("{} is given {} times; give it once{}", name, by_place.size(),
                  name == "--timeout" ? "" : " for both subjects, or once for each");
    }
    if (!by_place.empty())
      words.push_back(fmt::format("{}={}", name, side == 0 ? by_place.front() : by_place.back()));
  }
  return words;
}

diff::Both<Selection> SideOptions::select(const std::vector<std::string>& functions,
                                          const std::vector<std::string>& formats) const {
  const diff::Both<std::vector<std::string>> words{words_for(0), words_for(1)};
  // Whoever writes `--lib f.c --lib f.c --cflags -Ofast` does not mean those flags for both.
  if (words[0] == words[1] && values_.at("--cflags").size() == 1)
    throw Error("both subjects would be the same; give --cflags twice, the old one's first");
  if (words[0] == words[1] && values_.at("--lib").size() < 2)
    throw Error("diff needs two subjects: --lib OLD --lib NEW, or --cflags or --symbol twice");

  diff::Both<Selection> selections;
  for (std::size_t side = 0; side < 2; ++side) {
    CLI::App parser;
    SubjectOptions options;
    options.add_to(parser);
    options.allow_unused_options();
    parser.parse(std::vector(words[side].rbegin(), words[side].rend()));
    selections[side] = options.select(functions, formats);
  }
  for (const char* option : {"--cflags", "--python", "--signature"}) {
    const auto takers = std::ranges::count_if(
        selections, [&](const Selection& one) { return takes_option(one, option); });
    if (takers < std::ssize(values_.at(option)))
      throw Error("{} has no effect on {}", option, takers == 0 ? "either subject" : "one subject");
  }
  return selections;
}

}  // namespace fpmath
