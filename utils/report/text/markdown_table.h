#pragma once

#include <string>
#include <vector>

namespace fpmath::report {

/// A Markdown table that says nothing twice. Titles and cells are Markdown already.
class MarkdownTable {
 public:
  enum class Role {
    text,
    /// Aligned to the right.
    figure,
    /// If all lines have the same cell, that is said once, above the table.
    context,
  };
  struct Heading {
    std::string title;
    Role role = Role::text;
  };

  explicit MarkdownTable(std::vector<Heading> headings) : headings_(std::move(headings)) {}

  /// Takes one cell for each heading.
  void add(std::vector<std::string> cells) { lines_.push_back(std::move(cells)); }
  [[nodiscard]] std::size_t size() const { return lines_.size(); }

  /// It starts with an empty line, and leaves out empty columns. Without lines it is empty.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Heading> headings_;
  std::vector<std::vector<std::string>> lines_;
};

}  // namespace fpmath::report
