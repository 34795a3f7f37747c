// The syntax of one line in each format of hard cases.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/support/table_file.h"

namespace fpmath::inline inputs {

struct CaseLine {
  /// Empty where the format does not name it.
  std::string function{};
  /// In libc-test, the results and their residues follow the arguments.
  std::vector<std::string> arguments{};
};

/// Each reads on to the next line that holds a case, and throws `Error` at a malformed one.
[[nodiscard]] std::optional<CaseLine> next_wc_line(InputFile& file);
[[nodiscard]] std::optional<CaseLine> next_table_line(TableFile& table);
[[nodiscard]] std::optional<CaseLine> next_glibc_line(InputFile& file);
/// `file_name` is in lower case, and names the function: umath-validation-set-arccos.csv.
[[nodiscard]] std::optional<CaseLine> next_numpy_line(TableFile& table, std::string_view file_name);

class LibcTestLines {
 public:
  [[nodiscard]] std::optional<CaseLine> next(InputFile& file);

 private:
  /// `line` without its comments.
  std::string code_of(std::string_view line);
  /// Follows #if and its kin.
  void preprocess(const std::string& line, const InputFile& file);

  bool in_comment_ = false;
  /// For each open #if, whether its current branch is compiled out, and whether all later ones are.
  struct Branch {
    bool skipped;
    bool settled;
  };
  std::vector<Branch> branches_;
};

class ArmLines {
 public:
  [[nodiscard]] std::optional<CaseLine> next(InputFile& file);

 private:
  std::map<std::string, std::string> fields_;
};

}  // namespace fpmath::inline inputs
