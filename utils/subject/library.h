// A library is whatever `--lib` names: a source of subjects.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

struct LibraryOptions {
  /// The symbol to call, where it is not the one that the library would have for the operation.
  /// It may be a pattern: see `symbol_from`.
  std::string symbol{};
  /// Compiler flags for a source file.
  std::vector<std::string> flags{};
  /// Which OpenCL platform, and which of its devices.
  int platform = 0;
  int device = 0;
  /// The function's type in C, where the library does not tell.
  std::string signature{};
};

/// The functions that a library's file defines: for each symbol, the C name of the operation that
/// calls it, or nothing if none does.
using Exports = std::map<std::string, std::string>;

class Library {
 public:
  Library() = default;
  virtual ~Library() = default;
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  /// Whether `LibraryOptions::flags` went into its code.
  [[nodiscard]] virtual bool is_compiled() const { return false; }
  [[nodiscard]] virtual bool has(const Operation& operation) const = 0;
  /// Throws `Error`, with a suggestion, unless `has(operation)`. The subject may outlive this.
  [[nodiscard]] virtual std::unique_ptr<Subject> subject(const Operation& operation) const = 0;
  /// Empty unless its functions are found by their symbols.
  [[nodiscard]] virtual Exports exports() const { return {}; }
};

/// `pattern` with `usual` in place of each {}; `usual` itself if `pattern` is empty.
[[nodiscard]] std::string symbol_from(std::string pattern, const std::string& usual);

/// Whether the text can be nothing but names and `punctuation` in a program.
[[nodiscard]] bool has_only_names_and(std::string_view punctuation, std::string_view text);

/// Throws `Error` unless `symbol` is empty, or a possibly qualified name or a pattern for one, and
/// so safe in source code.
void require_identifier(const std::string& symbol);

/// NAME[:VARIANT]..., split and in lower case.
struct LibraryName {
  explicit LibraryName(const std::string& spec);

  /// Removes `variant`, and says whether it was there.
  bool take(std::string_view variant);
  /// Throws `Error` if a variant was not taken. `known` is for the suggestion.
  void refuse_others(const std::vector<std::string>& known) const;

  std::string base;
  std::vector<std::string> variants;
};

}  // namespace fpmath::inline subject
