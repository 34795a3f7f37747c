#pragma once

#include <optional>
#include <string>

#include "fpmath/utils/conform/policy.h"
#include "fpmath/utils/subject/subject.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// One input in full.
struct Explanation {
  Operation operation;
  SubjectInfo subject;
  Mode mode;
  Input input;
  Observation observed;
  Verdict verdict{};
  /// An encoding.
  Encoding correct = 0;
  /// The exact value to 40 digits, and to 128 bits.
  std::string exact_decimal{};
  std::string exact_hex{};
  /// `Subject::reproducer`.
  std::string reproducer{};
  /// Where the result depends on the lane or the place in an array, `observed` has the worst, and
  /// this is the first place's.
  std::optional<Encoding> first_place{};
  /// From C's rules, which say nothing of a mode that flushes, nor of a value that cannot be
  /// told from a rounding boundary. Flags go with the first result.
  std::vector<Departure> departures{};
};

/// Throws `Error` if the subject lacks the mode, and `SubjectFailure`.
[[nodiscard]] Explanation explain(const Subject& subject, const Input& input, Mode mode);

}  // namespace fpmath::inline audit
