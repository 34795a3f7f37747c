// `fpmath check`: measures every function of a library, as jobs that ranks can share and a
// checkpoint can keep.
#pragma once

#include <map>
#include <memory>

#include "fpmath/utils/audit/plan.h"
#include "fpmath/utils/check/measure.h"

namespace fpmath::check {

struct CheckOptions {
  MeasureOptions measure{};
  ConformOptions rules{};
  /// Every function is audited in these, in the default one, and in those that its lines name.
  std::vector<Mode> modes{};
};

/// What a run found.
struct Measurements {
  /// For each function that was finished: by result, and then by mode. The failures of C's rules
  /// are in those of the default mode.
  std::map<std::string, std::vector<Measurement>> functions;
  bool interrupted = false;
};

class Check {
 public:
  /// `subjects` are by function and then by result. Throws `Error` if one lacks a mode. `file`
  /// outlives this.
  Check(std::vector<std::unique_ptr<Subject>> subjects, const Profile& file, CheckOptions options);

  /// What tells a checkpoint which code is being measured.
  [[nodiscard]] std::vector<PlannedAudit> identity() const;

  /// The result does not depend on the workers.
  [[nodiscard]] Measurements run(const Workers& workers) const;

 private:
  using Subjects = std::span<const std::unique_ptr<Subject>>;

  [[nodiscard]] std::vector<Mode> modes_of(const std::string& function) const;
  /// Says all that the function's measurements depend on, beside its code.
  [[nodiscard]] std::string job_key(Subjects function) const;

  std::shared_ptr<std::vector<std::unique_ptr<Subject>>> subjects_;
  /// In the order of their names, which mixes the slow with the quick.
  std::vector<Subjects> functions_;
  const Profile& file_;
  CheckOptions options_;
};

}  // namespace fpmath::check
