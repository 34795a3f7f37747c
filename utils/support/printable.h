// Keeps control characters in users' text, such as a file's name, from being obeyed.
#pragma once

#include <string>
#include <string_view>

namespace fpmath::inline support {

/// `text` as one line of UTF-8 that XML allows: any other character or byte becomes U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

/// `text` with its newlines and tabs, and with \xNN for each other byte that is not printable.
[[nodiscard]] std::string terminal_text(std::string_view text);

}  // namespace fpmath::inline support
