#include "fpmath/utils/subject/again.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

constexpr std::string_view end_of_options = " -- ";

}  // namespace

std::string explain_command(const CallWords& call) {
  std::string command = "fpmath explain " + shell_quoted(call.function);
  if (call.options.empty() || !call.options.front().starts_with("--results="))
    command += " --lib " + shell_quoted(call.library);
  for (const std::string& option : call.options) command += ' ' + shell_quoted(option);
  if (call.rounding != name(Rounding::nearest))
    command += " --rounding " + shell_quoted(call.rounding);
  if (call.denormals != name(Denormals::ieee))
    command += " --denormals " + shell_quoted(call.denormals);
  return with_input(command.append(end_of_options), call.input);
}

std::string explain_command(const Operation& operation, const SubjectInfo& subject,
                            const Input& input, Mode mode) {
  return explain_command({operation.name(), subject.library, subject.arguments, name(mode.rounding),
                          name(mode.denormals), operation.arguments(input)});
}

std::string_view without_input(std::string_view command) {
  const std::size_t end = command.rfind(end_of_options);
  return end != std::string_view::npos ? command.substr(0, end + end_of_options.size()) : "";
}

std::string with_input(std::string_view command, std::span<const std::string> input) {
  const std::string_view start = without_input(command);
  if (start.empty() || input.empty()) return "";
  std::vector<std::string> words(input.size());
  std::ranges::transform(input, words.begin(), shell_quoted);
  return fmt::format("{}{}", start, fmt::join(words, " "));
}

}  // namespace fpmath::inline subject
