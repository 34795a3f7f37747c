// A subject's conformance to C's Annexes F and G: special values, flags, errno, environment and
// lanes.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "fpmath/utils/conform/policy.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline conform {

/// All of a subject's departures from one rule.
struct RuleFinding {
  /// That of the example.
  Departure departure;
  /// There is none for the loading of a library.
  std::optional<Input> input{};
  Encoding result = 0;
  /// The example's comes first.
  std::vector<Rounding> roundings{};
  std::uint64_t count = 1;
};

/// For one result of a function. What concerns the whole call is in the first one's.
struct Conformance {
  Operation operation;
  SubjectInfo subject;
  std::uint64_t calls = 0;
  /// Whether errno was checked.
  bool uses_errno = false;
  /// What else was not: "flags", or a rounding mode's name.
  std::vector<std::string> unchecked{};
  /// Why fewer rules than usual are required of it, if so.
  std::string leniency{};
  /// Whether what C leaves open fails too.
  bool strict = false;
  /// The required rules first.
  std::vector<RuleFinding> findings{};
  std::optional<SubjectFailure> failure{};

  [[nodiscard]] bool breaks_requirement() const {
    return !findings.empty() && findings.front().departure.required;
  }
  [[nodiscard]] bool passes() const {
    return !failure && (strict ? findings.empty() : !breaks_requirement());
  }
};

struct ConformOptions {
  /// Those that a device lacks are passed over.
  std::vector<Rounding> roundings{all_roundings.begin(), all_roundings.end()};
  ErrnoPolicy errno_policy = ErrnoPolicy::automatic;
  bool strict = false;
  int threads = 1;
};

/// A report for each subject. Those for the results of one function follow each other, in order.
[[nodiscard]] std::vector<Conformance> check_conformance(
    std::span<const std::unique_ptr<Subject>> subjects, const ConformOptions& options);

}  // namespace fpmath::inline conform
