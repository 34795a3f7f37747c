// The regression gate. docs/compare.md gives its rules.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// From the gravest down. A result's change is the gravest of its differences.
enum class Change {
  worse,
  missing,
  /// The files cannot show that it is no worse.
  suspect,
  /// Nothing is worse, but the runs differ in what they show.
  inconclusive,
  better,
  added,
  same,
};

inline constexpr std::array<std::string_view, 7> change_names{
    "worse", "missing", "suspect", "inconclusive", "better", "added", "same"};

[[nodiscard]] constexpr std::string_view name(Change change) {
  return change_names[static_cast<std::size_t>(change)];
}

/// What an input has to do with a difference.
enum class Link {
  /// The files show that its result changed.
  recorded,
  /// The fingerprints fit a change there alone.
  traced,
  /// It is wrong now, and may have been as wrong before.
  example,
};

struct Difference {
  /// `same` for a remark that decides nothing.
  Change change;
  std::string text;
  /// An input that shows it, if one is known, and the command that explains that.
  Arguments input{};
  std::string again{};
  Link link = Link::recorded;
};

struct ComparedResult {
  /// Empty for a benchmark.
  std::string function;
  std::string output;
  /// The name in the new file.
  std::string library;
  std::string title;
  Change change = Change::same;
  /// The gravest first.
  std::vector<Difference> differences{};
};

/// A library's names in the old and the new file.
using LibraryPair = std::pair<std::string, std::string>;

struct CompareOptions {
  /// If there are any, no other library is compared.
  std::vector<LibraryPair> pairs;
  /// The share by which a benchmark may always slow down.
  double tolerance = 0.05;
  /// Judge an audit by its totals alone.
  bool overall = false;
  /// An inconclusive result fails too.
  bool strict = false;
};

struct Comparison {
  Kind kind = Kind::audit;
  std::string old_file;
  std::string new_file;
  bool strict = false;
  std::vector<std::string> notes{};
  std::vector<ComparedResult> results{};

  [[nodiscard]] bool fails(Change change) const {
    return change <= (strict ? Change::inconclusive : Change::suspect);
  }
  [[nodiscard]] std::size_t count(Change change) const;
  [[nodiscard]] std::size_t failures() const;
};

/// Throws `Error` if the documents are of different kinds or of stencil runs, if the old one is
/// empty, or if a pair names a library that its document lacks.
[[nodiscard]] Comparison compare(const Document& before, const Document& after,
                                 const CompareOptions& options);

}  // namespace fpmath::report
