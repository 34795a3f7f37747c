// Two searches with the same options try the same inputs for as long as they get the same results,
// whatever their budgets. So hashes of the verdicts along the way show whether a result changed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

class Stages {
 public:
  /// `context` outlives this.
  explicit Stages(const AuditContext& context);

  /// Is called at points that do not depend on the clock. It starts a stage each time that the
  /// number of inputs has grown by an eighth. `seen` gives all verdicts so far in a mode.
  void note(std::uint64_t inputs, const std::function<Tally(std::size_t mode)>& seen);

  /// A fixed sample without inputs of its own. Its name stands for the options that steer the
  /// search, and its bounds are the stages' hashes, each followed by a space.
  [[nodiscard]] Row row(std::size_t mode) const;

 private:
  const AuditContext& context_;
  /// For each mode.
  std::vector<std::string> hashes_;
  std::uint64_t next_ = 0;
};

}  // namespace fpmath::inline audit
