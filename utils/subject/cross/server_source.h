// The C text of a program that serves functions by the batch protocol.
#pragma once

#include <span>
#include <string>

#include "fpmath/utils/oracle/functions/data_model.h"

namespace fpmath::inline subject {

struct ServedFunction {
  /// With the types that it has where the server runs.
  Operation operation;
  /// A C identifier.
  std::string symbol;
  /// Whether 16-bit numbers travel as their encodings, in integer registers.
  bool integer_halves = false;

  friend bool operator==(const ServedFunction&, const ServedFunction&) = default;
};

enum class Binding { linked, loaded };

/// server.c with a table of these functions, of which there is one at least. If they are `loaded`,
/// it takes the path of their shared library as its argument.
[[nodiscard]] std::string server_source(std::span<const ServedFunction> functions, DataModel model,
                                        Binding binding);

}  // namespace fpmath::inline subject
