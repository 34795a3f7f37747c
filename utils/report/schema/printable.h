// What text from a file may hold.
#pragma once

#include <string>
#include <string_view>

namespace fpmath::report {

/// `text` as one line of UTF-8 that XML allows: any other character or byte becomes U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

/// Whether `text` is a hex or decimal float, an infinity or a NaN, by its start and its alphabet.
[[nodiscard]] bool is_float_text(std::string_view text);

}  // namespace fpmath::report
