// The part of a search that follows the subject's branches. It has a tally and random numbers of
// its own, so the rest tries the same inputs whether or not the subject can be watched.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fpmath/utils/audit/context.h"
#include "fpmath/utils/audit/search/box.h"
#include "fpmath/utils/subject/paths/paths.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {

class PathRounds {
 public:
  /// `context` outlives this. The keys of its jobs start with `job_name`.
  PathRounds(const AuditContext& context, std::string job_name);

  /// False if the subject is not to be watched, or turned out to allow none of it, or to have no
  /// choice to make.
  [[nodiscard]] bool has_more() const { return has_more_; }

  /// Learns paths with a fixed amount of work, from the worst input that each had so far, and
  /// judges their edges and samples: for each mode, the parts.
  [[nodiscard]] std::vector<std::vector<Subtotal>> run_round();
  /// Judges hard-to-round cases on the last round's narrow paths, which those of the whole range
  /// would pass by. A second call gives nothing. The function is `Curve::is_smooth`.
  [[nodiscard]] std::vector<std::vector<Subtotal>> run_hard_cases();
  /// Only learns, for a sweep, which has judged every input.
  void learn_only();

  /// Gives the row the branches that were reached, and the paths of its failures.
  void describe(Row& row);

 private:
  /// The first rank does the work, and all get the answer.
  [[nodiscard]] Paths ask(const PathRequest& request);
  [[nodiscard]] Paths learn();
  /// Adds to what was found in the first mode.
  void learn_in_other_modes(Paths& found);
  [[nodiscard]] std::vector<Box> boxes_in(const std::vector<PathSpan>& spans);

  const AuditContext& context_;
  std::string job_name_;
  PathLearner learner_;
  Random random_;
  /// All but the seed and the effort are those of the next round.
  PathRequest request_;
  /// The last round's.
  std::vector<PathSpan> spans_;
  int rounds_ = 0;
  bool has_more_;
  std::string obstacle_;
};

}  // namespace fpmath::inline audit
