#pragma once

#include <fmt/format.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace fpmath::inline support {

/// Bad usage, bad input, or a missing library or device. The message is one line that names the
/// cause; the command prints it and exits with status 2.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// "; did you mean 'NAME'?" for the name nearest to `given`, or nothing if none is near.
[[nodiscard]] std::string suggestion(std::string_view given, std::span<const std::string> known);

/// The error for a `what` (a "function", a "range") that is not among `known`. It suggests a near
/// name, or else lists a short `known`.
[[nodiscard]] Error unknown_name(std::string_view what, std::string_view given,
                                 std::span<const std::string> known);

}  // namespace fpmath::inline support
