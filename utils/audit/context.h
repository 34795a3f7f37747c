#pragma once

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/audit/stored.h"
#include "fpmath/utils/support/progress.h"

namespace fpmath::inline audit {

class FlagWatch;

/// What each way of choosing inputs works with. It adds its rows to `audit`.
struct AuditContext {
  const Trial& trial;
  const AuditRequest& request;
  Scheduler& scheduler;
  Progress& progress;
  Audit& audit;
  /// If flags are judged.
  FlagWatch* flag_watch = nullptr;
  /// The user's subject, for which the trial's may stand in.
  const Subject& subject = trial.subject;

  [[nodiscard]] int threads() const { return scheduler.workers().threads; }
};

}  // namespace fpmath::inline audit
