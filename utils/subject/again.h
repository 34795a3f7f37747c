// The `fpmath explain` command that repeats one call. Reports print it after "again:".
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// A call, in the words of the command line.
struct CallWords {
  std::string_view function;
  std::string_view library;
  /// The options after `--lib` that select the subject.
  std::span<const std::string> options;
  std::string_view rounding;
  std::string_view denormals;
  std::span<const std::string> input;
};

/// Quoted for a shell. It is empty if there is no input.
[[nodiscard]] std::string explain_command(const CallWords& call);
[[nodiscard]] std::string explain_command(const Operation& operation, const SubjectInfo& subject,
                                          const Input& input, Mode mode);

/// Such a command, for another input. It is empty if either is.
[[nodiscard]] std::string with_input(std::string_view command, std::span<const std::string> input);
/// What comes before such a command's input; empty if it is no such command.
[[nodiscard]] std::string_view without_input(std::string_view command);

}  // namespace fpmath::inline subject
