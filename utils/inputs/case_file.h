// The files in which libm authors keep hard cases. docs/internals/audit.md describes the formats.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/table_file.h"

namespace fpmath::inline inputs {

/// A file with more inputs for one function is refused.
inline constexpr std::size_t max_cases = 50'000'000;

struct CaseFile {
  /// For each operation asked for, its inputs in the file's order.
  std::vector<std::vector<Input>> inputs;
  /// The lines that name some other function.
  std::size_t other_lines = 0;
  /// Where a list or a table has its first input, as NAME:LINE. Other formats leave no doubt.
  std::string first_line{};
};

/// Reads libc-test's .h, Arm's .tst, glibc's auto-libm-test-in, NumPy's validation sets, or else
/// CORE-MATH's .wc, of which a plain list is a special case. A list that starts with names, or that
/// `table` says something of, is a table. Throws `Error`, with file and line, for any line that is
/// wrong.
[[nodiscard]] CaseFile read_case_file(const std::string& path,
                                      std::span<const Operation> operations,
                                      Notation notation = Notation::numbers,
                                      const TableOptions& table = {});

/// Adds each input with every choice of signs, and with two arguments of one type exchanged, as
/// CORE-MATH's checker does. No input is then there twice.
void add_mirror_images(const Operation& operation, std::vector<Input>& inputs);

/// A line of a .wc file, without its end.
[[nodiscard]] std::string wc_line(const Operation& operation, const Input& input);

}  // namespace fpmath::inline inputs
