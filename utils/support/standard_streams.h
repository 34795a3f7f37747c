// Standard output and standard error, whose failure must not cost the files that a command writes.
#pragma once

#include <string_view>

namespace fpmath::inline support {

/// From now on, a reader that goes away, as `head` does, ends the process only if no file is
/// claimed. Writing to `stderr` never fails, and escapes control characters: see `terminal_text`.
void outlive_closed_streams();

/// Writes to standard output at once. A failure is kept for `require_printed`.
void print_text(std::string_view text);

/// Throws `Error` if some text was lost for another reason than its reader's going away.
void require_printed();

}  // namespace fpmath::inline support
