// What a run comes to beside its file: what is new, what is known, and what has got better.
#pragma once

#include <map>

#include "fpmath/utils/check/check.h"
#include "fpmath/utils/report/assessment.h"

namespace fpmath::check {

/// The functions that were asked for, and were not measured.
struct Absent {
  /// The file has lines for them, and the library lacks them.
  std::vector<std::string> vanished;
  /// The file says `skip`.
  std::vector<std::string> skipped;
  std::vector<LeftOut> left_out;
};

struct Findings {
  /// For each function that was asked for. A remark is a failure, or else a note, and its text
  /// starts with the function's name.
  std::map<std::string, report::Assessment> functions;
  /// The failures that are as the file knows them.
  std::uint64_t known = 0;
  std::uint64_t inputs = 0;
  /// How many functions were sampled, searched or swept. Each counts by its least evidence.
  std::map<Evidence, std::uint64_t> evidence;
  std::vector<std::string> skipped;
  bool interrupted = false;

  [[nodiscard]] ExitStatus exit_status() const;
};

/// Where the file is being updated, only what keeps it from that is found.
[[nodiscard]] Findings findings_of(const Profile& file, const Measurements& measured,
                                   const Absent& absent, bool update);

}  // namespace fpmath::check
