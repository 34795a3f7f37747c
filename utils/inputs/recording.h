// Calls that were made elsewhere, with their results. docs/internals/subjects.md describes the
// files.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/table_file.h"

namespace fpmath::inline inputs {

/// A file with more calls is refused.
inline constexpr std::size_t max_recorded_calls = 1 << 24;

struct InputHash {
  [[nodiscard]] std::size_t operator()(const Input& input) const noexcept {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&input), sizeof input});
  }
};

struct Recording {
  /// In the file's order, with any repeats.
  std::vector<Input> inputs;
  std::unordered_map<Input, Output, InputHash> results;
  /// The FE_ flags that each call raised. Empty if the file has no column of them.
  std::unordered_map<Input, std::uint8_t, InputHash> flags;
  /// How the first call was read, and any doubt.
  std::vector<std::string> readings;
};

/// Reads a table or a .npy array, with a column for each argument and then for each result. A table
/// may end in a column of flags. Throws `Error`, with the file and the line or row, for a number
/// that its type does not have, and for an input with two different outcomes.
[[nodiscard]] Recording read_recording(const std::string& path, const Operation& operation,
                                       Notation notation, const TableOptions& table);

}  // namespace fpmath::inline inputs
