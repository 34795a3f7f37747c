// What all of fpmath's JSON documents share.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace fpmath::inline support {

using Json = nlohmann::ordered_json;

/// The version of the JSON formats. Adding a field does not change it.
inline constexpr int json_schema = 1;

/// A document with `schema`, `kind` (the subcommand that wrote it) and `environment`.
[[nodiscard]] Json json_document(std::string_view kind);

/// A figure that may not be finite: a number, or the string "inf", "-inf" or "nan".
[[nodiscard]] Json json_figure(double x);

/// The text of a file. Bytes that are not UTF-8, as a path may hold, become U+FFFD.
[[nodiscard]] std::string json_text(const Json& document);

}  // namespace fpmath::inline support
