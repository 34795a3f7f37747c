// What C asks of one call, and what it leaves open. docs/conformance.md lists the rules.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fpmath/utils/conform/demands.h"
#include "fpmath/utils/subject/observation.h"

namespace fpmath::inline conform {

struct Departure {
  enum class Topic {
    flags,
    /// The inexact flag of a function for which C leaves it open.
    open_inexact,
    error_number,
    other,
  };

  /// Such as "missing-overflow".
  std::string rule;
  /// Whether C requires what was not done, rather than recommends it or leaves it open.
  bool required;
  /// Such as "the overflow flag is not raised".
  std::string detail;
  Topic topic = Topic::other;
  /// Which of the call's results it is about. Flags and errno count as the first's.
  int output = 0;

  [[nodiscard]] bool has_rule_of(const Departure& other) const {
    return rule == other.rule && required == other.required;
  }
};

/// The rules for the calls of one C function. One thread at a time may use it.
class Policy {
 public:
  /// `operation` is any of the function's results.
  Policy(const Operation& operation, bool is_vector, bool has_flags = true);
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;

  /// The departures of a call that began with no flag set and errno at 0. They assume that the
  /// library reports errors through errno as well as through the flags.
  [[nodiscard]] std::vector<Departure> departures(const Input& input, Rounding rounding,
                                                  const Observation& seen);

 private:
  [[nodiscard]] std::vector<Departure> by_the_annexes(const Input& input, Rounding rounding,
                                                      const Observation& seen);
  /// C leaves accuracy open, but not which function is computed. Whether the arguments are of
  /// ordinary size, and the result still lacks the three leading bits of a finite value.
  [[nodiscard]] bool is_other_value(int output, const Input& input, Rounding rounding,
                                    Encoding result);

  std::vector<Operation> outputs_;
  std::vector<std::unique_ptr<ResultOracle>> oracles_;
  bool is_vector_;
  bool has_flags_;
};

}  // namespace fpmath::inline conform
