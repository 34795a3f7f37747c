// Operations whose function is an expression: the named ones, such as `sigmoidf`, and the user's.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline oracle {

/// The name by which `find_operation`, reports and checkpoints know an expression, such as
/// "binary32:1/x" or "binary32->e4m3:x". It does not depend on spaces between tokens, or on letter
/// case. Throws `Error`, with the column, for a mistake in `text`.
[[nodiscard]] std::string formula_name(std::string_view text, Type format, Type result);

/// The operation with such a name, or a named one. Its function lasts as long as the process.
[[nodiscard]] std::optional<Operation> find_formula(std::string_view name);

/// Whether an operation's name holds an expression, and so is no symbol's.
[[nodiscard]] inline bool spells_formula(std::string_view name) {
  return name.find(':') != std::string_view::npos;
}

struct NamedFormula {
  std::string_view name;
  std::string_view text;
};
[[nodiscard]] std::vector<NamedFormula> named_formulas();

}  // namespace fpmath::inline oracle
