// The state of one result of a function, in one mode.
#pragma once

#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/check/failures.h"

namespace fpmath::check {

struct Measurement {
  /// The measured line, without its known failures. When the file is not being updated, its limit
  /// is the least that would have held wherever the file's did.
  ProfileLine line{};
  std::vector<Failure> failures{};
  /// What happened, if the subject crashed or hung. The rest is then incomplete.
  std::string crash{};
  std::uint64_t inputs = 0;

  /// The failures as the file would list them, sorted.
  [[nodiscard]] std::vector<KnownFailure> ids() const;
};

struct MeasureOptions {
  /// Only the sample is tried, and the file's own inputs.
  bool quick = false;
  /// The failures are those under a newly measured limit, where the file takes one.
  bool update = false;
  int threads = 1;
};

/// Audits the subject, unless it has no limit and none is to be measured, and adds the outcome to
/// that of `rules`. Nothing if the user interrupted.
[[nodiscard]] std::optional<Measurement> measure_accuracy(const Subject& subject, Mode mode,
                                                          const Profile& file,
                                                          const MeasureOptions& options,
                                                          const Measurement& rules);

/// Checks C's rules for one function, on one thread. There is a subject, and a measurement in the
/// default mode, for each of its results.
[[nodiscard]] std::vector<Measurement> measure_rules(
    std::span<const std::unique_ptr<Subject>> subjects, const Profile& file, ConformOptions rules);

}  // namespace fpmath::check
