// What stored results come to. The exit status, the JSON's verdicts, the terminal's text and every
// form of report are decided here.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fpmath/utils/report/schema/results.h"
#include "fpmath/utils/support/exit_status.h"

namespace fpmath::report {

/// The worst first. A result that was only `measured` had no limit.
enum class Standing { fail, unfinished, undecided, pass, measured };

/// As the JSON's `verdict`.
[[nodiscard]] std::string_view standing_name(Standing standing);

/// The heaviest first. A warning is a fault that no limit turned into a failure.
enum class Weight { failure, warning, note };

/// The gravest first. Among a result's failures, the first in this order gives its verdict.
enum class Fault { over_limit, out_of_range, wrong_signals, other, unfinished, undecided };

struct FaultWords {
  Standing standing;
  /// For the last column of a summary.
  std::string_view summary;
  /// The first line of a failing audit's verdict, with {} for the limit.
  std::string_view headline;
};

[[nodiscard]] const FaultWords& words_of(Fault fault);

/// One thing that was found.
struct Remark {
  Weight weight;
  /// A word or two, for a table's cell.
  std::string tag;
  std::string text;
  /// An example, and the command that repeats it. Both may be empty.
  std::string call{};
  std::string again{};
  Fault fault = Fault::other;
};

struct Assessment {
  Standing standing = Standing::measured;
  /// Empty if none holds for these inputs.
  std::string limit;
  std::string rests_on;
  std::vector<std::string> not_checked;
  /// The heaviest first, and then the gravest.
  std::vector<Remark> remarks;

  [[nodiscard]] bool fails() const { return standing < Standing::pass; }
  /// That of the first remark. The lower it is, the worse the result.
  [[nodiscard]] std::pair<Weight, Fault> gravity() const {
    return remarks.empty() ? std::pair(Weight::note, Fault::other)
                           : std::pair(remarks.front().weight, remarks.front().fault);
  }
  [[nodiscard]] Weight weight() const { return gravity().first; }
  /// The different tags of the remarks that weigh at least so much, between commas.
  [[nodiscard]] std::string tags(Weight least) const;
};

/// Orders the remarks. The first failure, if there is one, replaces the standing.
void settle(Assessment& assessment);

/// It is the worse of the stored verdict and of what the figures say.
[[nodiscard]] Assessment assess(const Accuracy& row);
[[nodiscard]] Assessment assess(const Conformity& row);
[[nodiscard]] Assessment assess(const StencilRun& run);

/// Fills in the verdict of a new result whose other fields are set. `crashed` says that its audit
/// ended in a crash or a hang.
void decide(Accuracy& row, bool crashed);
void decide(Conformity& row);

/// A crash outweighs an interrupt, that a failing result, and that a function left unjudged.
[[nodiscard]] ExitStatus exit_status(const Document& document);

/// The input with the largest error in ULPs need not be among those that a limit refuses. These
/// tell whether it surely is, and why.
[[nodiscard]] bool worst_exceeds_ulps(const Accuracy& row, const StoredLimit& limit);
[[nodiscard]] bool worst_is_misrounded(const Accuracy& row, const StoredLimit& limit);

/// A call that breaks the row's limit: the worst if that surely does, and otherwise the first.
[[nodiscard]] Example breach_example(const Accuracy& row);

}  // namespace fpmath::report
