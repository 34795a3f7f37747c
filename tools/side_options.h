#pragma once

#include <CLI/App.hpp>
#include <map>
#include <string>
#include <vector>

#include "fpmath/utils/diff/change.h"
#include "fpmath/utils/subject/selection.h"

namespace fpmath {

/// The options of `SubjectOptions`, for an old and a new subject. One that is given once serves
/// both; of two, the first is the old subject's and the second the new one's.
class SideOptions {
 public:
  /// This object must stay where it is until the command line is parsed.
  void add_to(CLI::App& command);

  [[nodiscard]] diff::Both<std::string> specs() const;

  /// Loads each side's library in workers of its own. Throws `Error` as `SubjectOptions::select`
  /// does, and unless the options tell of two subjects.
  [[nodiscard]] diff::Both<Selection> select(const std::vector<std::string>& functions,
                                             const std::vector<std::string>& formats) const;

 private:
  /// The command line that selects this side's subjects.
  [[nodiscard]] std::vector<std::string> words_for(std::size_t side) const;

  /// By the option's name.
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace fpmath
