#pragma once

#include <CLI/App.hpp>
#include <optional>
#include <string>
#include <vector>

namespace fpmath {

/// --reference and --result-format, which with --format stand in place of a function's name.
class ReferenceOptions {
 public:
  /// This object must stay where it is until the command line is parsed.
  void add_to(CLI::App& command);
  /// Adds them with --format, for a command that takes one function.
  void add_with_format_to(CLI::App& command);

  [[nodiscard]] bool is_given() const { return text_ || result_format_; }

  /// The names that `find_operation` takes: `named`, or one for each of `formats`. Throws `Error`
  /// unless there are either names or a reference, and for a mistake in the expression.
  [[nodiscard]] std::vector<std::string> functions(const std::vector<std::string>& named,
                                                   const std::vector<std::string>& formats) const;
  /// The one name for a command that takes one function. `named` may be empty.
  [[nodiscard]] std::string function(const std::string& named) const;

 private:
  std::vector<std::string> format_;
  std::optional<std::string> text_;
  std::optional<std::string> result_format_;
};

}  // namespace fpmath
