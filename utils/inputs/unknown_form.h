#pragma once

#include <optional>

#include "fpmath/utils/support/table_file.h"

namespace fpmath::inline inputs {

/// If the first lines of an unread file are neither a list nor a table, an error that names the
/// line that shows it. It is a guess, so it only replaces the error of a reader that has failed.
[[nodiscard]] std::optional<Error> unknown_form(InputFile& file, const TableOptions& options);

}  // namespace fpmath::inline inputs
