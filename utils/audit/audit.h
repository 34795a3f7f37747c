// An audit: how wrong one subject is, over some inputs, in some modes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/audit/row.h"
#include "fpmath/utils/conform/demands.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/jobs/scheduler.h"

namespace fpmath::inline audit {

enum class Oracle {
  /// Proved enclosures, and MPFR for what they leave open.
  certified,
  mpfr,
};

struct SearchOptions {
  /// The search ends with the first round that reaches `count` inputs, if that is set, and
  /// otherwise after `seconds`.
  double seconds = 5;
  std::optional<std::uint64_t> count{};
  std::uint64_t seed = 1;
  /// An earlier run's worst cases, which are judged one by one.
  std::vector<Input> recalled{};
  /// Whether the user asked for a search, as a `count` does too.
  bool wanted = false;
  /// Whether it also takes the place of a long sweep that the fast filter could make.
  bool forced = false;
  /// Only the fixed inputs and one survey are tried, in place of any long sweep too. Which inputs
  /// those are does not depend on the subject's results.
  bool quick = false;
  /// Equal results lead to equal inputs, whatever the subject's compiler, so that a digest of them
  /// can be stored. The subject's code is not watched, and no box is dense.
  bool pinned = false;
};

struct FlagOptions {
  /// Whether each call's flags and errno are judged. They belong to a function's first result.
  bool judged = false;
  /// Whether what C leaves open is wrong too.
  bool strict = false;
  ErrnoPolicy errno_policy = ErrnoPolicy::automatic;
};

struct PlotOptions {
  bool wanted = false;
  /// An expression to plot against, in place of the arguments.
  std::string by{};
};

struct AuditRequest {
  /// One for each argument. If there is none: `all`, and with a sweep each named range too.
  std::vector<Range> ranges{};
  Oracle oracle = Oracle::certified;
  /// Whether a device's results are brought back to be judged.
  bool judge_on_host = false;
  /// Whether every input is tried, however many there are.
  bool sweep = false;
  SearchOptions search{};
  /// Hard cases, and the name of their row.
  std::vector<Input> list{};
  std::string list_name{};
  /// How the first line of each list was read.
  std::vector<std::string> list_readings{};
  /// Whether the hard cases are the only inputs.
  bool list_only = false;
  /// Whether the range, monotonicity and symmetry are checked too.
  bool shape = false;
  FlagOptions flags{};
  PlotOptions plot{};
  /// Tells this audit's jobs in a checkpoint from those of another audit of the same subject.
  std::string job_prefix{};

  /// The last bits of the errors steer a search, and for a pinned one they are always MPFR's.
  [[nodiscard]] Oracle oracle_for_lists() const { return search.pinned ? Oracle::mpfr : oracle; }
  /// A device keeps no columns of a plot.
  [[nodiscard]] bool is_judged_on_host() const { return judge_on_host || plot.wanted; }
};

struct Audit {
  Operation operation;
  SubjectInfo subject;
  Limit limit;
  /// By mode, and then by range.
  std::vector<Row> rows{};
  std::vector<std::string> list_readings{};
  std::optional<SubjectFailure> failure{};
  /// `Subject::side_effects` for the calls that this process made, and the like, joined by
  /// semicolons.
  std::string warning{};
  std::vector<std::string> warning_kinds{};
  bool interrupted = false;
  /// The seed, if a row comes from a search.
  std::uint64_t seed = 0;
  /// Whether the subject's flush mode reads subnormal operands as zero too.
  bool ftz_implies_daz = false;
  /// `Subject::lanes`.
  std::size_t lanes = 1;
  /// The condition of the inputs that were left out, if any.
  std::string excluded{};
  /// Its errno is `required` if the subject was seen to set it.
  FlagOptions flags{};

  // What it cost.
  Oracle oracle = Oracle::certified;
  double seconds = 0;
  /// `Subject::time_in_calls`, over all threads.
  double subject_seconds = 0;
  std::uint64_t exact_calls = 0;

  /// A text varies between runs, so `compare` tells a new warning from an old one by its `kind`.
  /// docs/json.md lists the kinds. An empty text is no warning.
  void warn(const std::string& kind, const std::string& text);
};

/// Whether the request's ranges are searched, and not swept.
[[nodiscard]] bool is_searched(const Operation& operation, const AuditRequest& request);

/// Throws `Error` if the subject lacks one of the modes. A crash of the subject, or an interrupt,
/// gives partial rows. The rows do not depend on the workers.
[[nodiscard]] Audit run_audit(const Trial& trial, const AuditRequest& request,
                              const Workers& workers);

}  // namespace fpmath::inline audit
