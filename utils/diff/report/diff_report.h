// What `fpmath diff` found, its verdict, and its forms. docs/diff.md describes them.
#pragma once

#include <string>
#include <vector>

#include "fpmath/utils/diff/pairing.h"
#include "fpmath/utils/support/exit_status.h"

namespace fpmath::diff {

/// A difference that is no result's, or something that could not be compared.
struct Event {
  std::string function;
  /// Such as "vanished" or "not_judged".
  std::string kind;
  std::string text;
  ExitStatus status;
};

struct DiffReport {
  /// Whether only a loss fails, rather than any difference.
  bool no_worse = false;
  std::vector<Diff> diffs{};
  std::vector<Unmatched> unmatched{};
  std::vector<LeftOut> left_out{};

  [[nodiscard]] bool fails(const DiffRow& row) const;
  [[nodiscard]] std::vector<Event> events() const;
  [[nodiscard]] ExitStatus status() const;
};

/// The paragraphs on one function. `previous` is the diff that was shown before it, or null.
[[nodiscard]] std::string diff_text(const Diff& diff, const Diff* previous);
/// What follows those: the events, and the verdict.
[[nodiscard]] std::string closing_text(const DiffReport& report);

[[nodiscard]] std::string diff_json(const DiffReport& report);
[[nodiscard]] std::string diff_junit(const DiffReport& report);
/// Failures come first. It is cut to fit a comment of 65,536 characters.
[[nodiscard]] std::string diff_markdown(const DiffReport& report);

// The phrases that the forms share.

/// Such as "all 8,388,609" or "a search of 16,777,216".
[[nodiscard]] std::string compared_text(const DiffRow& row);
/// Such as "12 worse, 3 better". It is empty if nothing differs.
[[nodiscard]] std::string counts_text(const Counts& counts);
/// Such as "sinhf(0x1p+10) = nan -> inf, inf -> 0 ULP".
[[nodiscard]] std::string change_text(const Operation& operation, const Change& change,
                                      std::string_view arrow = "->");
/// The library, and what tells it from another build of the same name.
[[nodiscard]] std::string side_text(const SubjectInfo& subject);
/// Such as "FAIL: 1 of 2 comparisons differ: 12 worse, 3 better".
[[nodiscard]] std::string verdict_text(const DiffReport& report);

}  // namespace fpmath::diff
