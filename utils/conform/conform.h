// A subject's conformance to C's Annexes F and G: special values, flags, errno, environment and
// lanes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "fpmath/utils/conform/policy.h"
#include "fpmath/utils/subject/library.h"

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
  /// Those of `count` that are at `edge_cases`, which every release tries.
  std::uint64_t edge_count = 1;
  /// Every input that breaks the rule, and the modes in which it does.
  std::map<Input, std::set<Rounding>> cases{};
  /// Whether it is broken only on the subject's own paths. Their inputs change with the compiler,
  /// so it has one example and lists no cases: two builds that break the rule compare as the same.
  bool is_on_path = false;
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
};

struct ConformOptions {
  /// Those that a device lacks are passed over.
  std::vector<Rounding> roundings{all_roundings.begin(), all_roundings.end()};
  ErrnoPolicy errno_policy = ErrnoPolicy::automatic;
  /// The libraries of which `sets_errno` holds.
  std::set<std::string> errno_users{};
  bool strict = false;
  int threads = 1;
};

/// Whether any of the library's functions sets errno at one of a few plain errors. If so, the
/// library reports errors through errno, and C asks that of all its functions.
[[nodiscard]] bool sets_errno(const Library& library);

/// A report for each subject. Those for the results of one function follow each other, in order.
[[nodiscard]] std::vector<Conformance> check_conformance(
    std::span<const std::unique_ptr<Subject>> subjects, const ConformOptions& options);

}  // namespace fpmath::inline conform
