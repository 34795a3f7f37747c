// Keeps users' text as text in each output format. These functions expect `printable` text.
#pragma once

#include <string>
#include <string_view>

#include "fpmath/utils/support/printable.h"

namespace fpmath::report {

/// For the content or a quoted attribute of an XML or HTML element.
[[nodiscard]] std::string xml_text(std::string_view text);

/// For a Markdown paragraph, heading or table cell, other than at the start of a line.
[[nodiscard]] std::string markdown_text(std::string_view text);

/// A code span, for a Markdown paragraph or list.
[[nodiscard]] std::string markdown_code(std::string_view text);

/// A field of RFC 4180. One that a spreadsheet would take for a formula gets a leading apostrophe.
[[nodiscard]] std::string csv_text(std::string_view text);

}  // namespace fpmath::report
