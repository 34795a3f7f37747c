#pragma once

#include <string>
#include <vector>

namespace fpmath::inline support {

/// A plain-text table whose columns are as wide as their widest cell.
class Table {
 public:
  enum class Align { left, right };
  struct Column {
    std::string title;
    Align align = Align::left;
  };

  explicit Table(std::vector<Column> columns);

  /// Adds a row of at most one cell for each column.
  void add(std::vector<std::string> cells);

  /// The header, unless all titles are empty, and the rows, each indented by two spaces.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace fpmath::inline support
