// What a stored result comes to. Every form of the report takes its verdicts and words from here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// The worst first. A result that was only `measured` had no limit.
enum class Standing { fail, undecided, unfinished, pass, measured };

/// As the JSON's `verdict`.
[[nodiscard]] std::string_view standing_name(Standing standing);

/// The heaviest first. A warning is a fault that no limit turned into a failure.
enum class Weight { failure, warning, note };

/// One thing that was found.
struct Remark {
  Weight weight;
  /// A word or two, for a table's cell.
  std::string tag;
  std::string text;
  /// An example, and the command that repeats it. Both may be empty.
  std::string call{};
  std::string again{};
};

struct Assessment {
  Standing standing = Standing::measured;
  /// Empty if none was set.
  std::string limit;
  std::string rests_on;
  std::vector<std::string> not_checked;
  /// The heaviest first.
  std::vector<Remark> remarks;

  [[nodiscard]] bool fails() const { return standing < Standing::pass; }
  /// That of the heaviest remark.
  [[nodiscard]] Weight weight() const {
    return remarks.empty() ? Weight::note : remarks.front().weight;
  }
  /// The different tags of the remarks that weigh at least so much, between commas.
  [[nodiscard]] std::string tags(Weight least) const;
};

/// It is the worse of the stored verdict and of what the figures say.
[[nodiscard]] Assessment assess(const Accuracy& row);
[[nodiscard]] Assessment assess(const Conformity& row);
[[nodiscard]] Assessment assess(const StencilRun& run);

}  // namespace fpmath::report
