// What fails in an audit or in a run of C's rules, in the form in which a file lists it as known.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/audit/profile_line.h"
#include "fpmath/utils/conform/conform.h"

namespace fpmath::check {

struct Failure {
  KnownFailure id;
  std::string text;
  /// An example, and the command that repeats it. Both may be empty.
  std::string call{};
  std::string again{};
  /// The failure is a known one and some more, and the example is among those.
  bool is_traced = false;
  /// Whether the file may list it as known. An audit finds only one call that changes the mode, or
  /// that does not repeat, and listing that one would hide all others.
  bool can_be_known = true;
};

/// The ends of a rule's name that tell which inputs broke it: those of a sweep or a whole search,
/// and those that follow `at` in the file. The name alone is for the sample of `--quick`.
inline constexpr std::string_view in_full_run = "/full";
inline constexpr std::string_view at_listed_inputs = "/at";

/// Whether a run with this evidence has judged the inputs of the failure.
[[nodiscard]] inline bool was_judged(const KnownFailure& known, Evidence evidence) {
  return evidence != Evidence::quick || !known.rule.ends_with(in_full_run);
}

/// One for each rule that C requires, and that the subject breaks. Its check ran to the end.
[[nodiscard]] std::vector<Failure> rule_failures(const Conformance& conformance,
                                                 std::span<const KnownFailure> known);

/// For each group of binades, a hash of the subject's results at the probes and traps in it.
using ProbeHashes = std::map<Encoding, std::uint64_t>;

/// Throws `SubjectFailure`.
[[nodiscard]] ProbeHashes hash_probes(const Subject& subject, Mode mode);

/// The failures of finished audits of one row each, taken together. `ending` follows each rule's
/// name.
[[nodiscard]] std::vector<Failure> audit_failures(std::span<const Audit> audits,
                                                  std::string_view ending,
                                                  const ProbeHashes& probe_hashes,
                                                  std::span<const KnownFailure> known);

/// The zeros of the wrong sign. Their errors are at most half an ULP, so no number limits them.
[[nodiscard]] inline const Finding& wrong_zeros(const Tally& tally) {
  return tally.outcomes[static_cast<std::size_t>(Outcome::zero_sign)];
}

/// The failure of an audit of one row that has `wrong_zeros`.
[[nodiscard]] Failure zero_sign_failure(const Audit& audit, std::string_view ending,
                                        const ProbeHashes& probe_hashes,
                                        std::span<const KnownFailure> known);

}  // namespace fpmath::check
