#include "fpmath/utils/check/failures.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/traps.h"
#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::check {
namespace {

/// Some failing calls. A failure's count and digest are the sums of those of its parts.
struct Part {
  std::uint64_t count;
  std::uint32_t digest;
  Input example;
  Mode mode;
};

std::uint32_t folded(std::uint64_t hash) { return static_cast<std::uint32_t>(hash ^ hash >> 32); }

std::uint64_t hash_of_text(std::string_view text, std::uint64_t hash = hash_of({})) {
  return hash_of(std::as_bytes(std::span(text)), hash);
}

/// The first of some consecutive parts without which the others add up to `known`, if there are
/// such. With S(i) the sums over the first i parts, those from i to j - 1 are the ones if
/// S(j) - S(i) = `all` - `known`.
const Part* first_new_part(std::span<const Part> parts, const KnownFailure& all,
                           const KnownFailure& known) {
  if (all.count <= known.count) return nullptr;
  std::map<std::uint64_t, std::pair<std::uint32_t, const Part*>> starts;
  std::uint64_t count = 0;
  std::uint32_t digest = 0;
  for (const Part& part : parts) {
    starts[count] = {digest, &part};
    count += part.count;
    digest += part.digest;
    const auto start = starts.find(count - (all.count - known.count));
    if (start != starts.end() && digest - start->second.first == all.digest - known.digest)
      return start->second.second;
  }
  return nullptr;
}

/// Sums up the parts. Where they show which calls are not known, one of those is the example.
Failure summed(Failure failure, std::span<const Part> parts, std::span<const KnownFailure> known,
               const Operation& operation, const SubjectInfo& subject) {
  for (const Part& part : parts) {
    failure.id.count += part.count;
    failure.id.digest += part.digest;
  }
  const auto old = std::ranges::find(known, failure.id.rule, &KnownFailure::rule);
  const Part* added = old != known.end() ? first_new_part(parts, failure.id, *old) : nullptr;
  if (added == nullptr) return failure;
  failure.call = fmt::format("{}, {}", operation.call(added->example), mode_text(added->mode));
  failure.again = explain_command(operation, subject, added->example, added->mode);
  failure.is_traced = true;
  return failure;
}

/// A tally does not list the inputs that it has `found`. So a binade that has any is known by the
/// fingerprint of all its misrounded results, which changes if any of them does. That sees only the
/// low 32 bits of a result and of the first argument. Random inputs differ in those, but special
/// values and round numbers do not, so `probe_hash` stands for them.
Part part_of_binade(const Tally& tally, const Finding& found, Mode mode, std::uint64_t probe_hash) {
  const Input& first = found.first.input;
  std::uint64_t hash = hash_of_text(fmt::format("{:.2e}", tally.worst.error), probe_hash);
  hash = hash_word(digest_of(first, 1), hash_word(digest_of({tally.last_breach}, 1), hash));
  for (const std::uint64_t count : tally.histogram) hash = hash_word(count, hash);
  for (const Finding& outcome : tally.outcomes) hash = hash_word(outcome.count, hash);
  for (const std::uint32_t sum : tally.fingerprint) hash = hash_word(sum, hash);
  return {found.count, folded(hash), first, mode};
}

/// A part for each binade in whose tally `select` finds some inputs.
std::vector<Part> parts_by_binade(const Audit& audit, const ProbeHashes& probe_hashes,
                                  const auto& select) {
  const Row& row = audit.rows.front();
  const int shift = binade_group_shift(audit.operation.argument_type());
  std::vector<Part> parts;
  for (const Subtotal& binade : row.binades) {
    const Finding& found = std::invoke(select, binade.tally);
    if (found.count == 0) continue;
    const auto probed = probe_hashes.find(binade.first >> shift);
    parts.push_back(part_of_binade(binade.tally, found, row.mode,
                                   probed != probe_hashes.end() ? probed->second : 0));
  }
  FPMATH_ASSERT(!parts.empty());
  return parts;
}

}  // namespace

std::vector<Failure> rule_failures(const Conformance& conformance,
                                   std::span<const KnownFailure> known) {
  const report::Document stored = report::stored_conformance({&conformance, 1});
  std::vector<Failure> failures;
  for (const report::Remark& remark : report::assess(stored.conformance.front()).remarks) {
    if (remark.weight != report::Weight::failure) continue;
    const auto finding = std::ranges::find_if(conformance.findings, [&](const RuleFinding& one) {
      return one.departure.required && one.departure.rule == remark.tag;
    });
    FPMATH_ASSERT(finding != conformance.findings.end());
    std::vector<Part> parts;
    for (const auto& [input, roundings] : finding->cases) {
      for (const Rounding rounding : roundings) {
        const auto hash = hash_word(digest_of(input, 1), hash_of_text(name(rounding)));
        parts.push_back({1, folded(hash), input, {rounding}});
      }
    }
    Failure failure{{remark.tag}, remark.text, remark.call, remark.again};
    // The loading of a library has no input, a failure on its own paths lists none, and the check
    // of lanes may count more than it lists.
    failure.id.count = finding->count - std::min<std::uint64_t>(finding->count, parts.size());
    if (parts.empty() && !finding->is_on_path)
      failure.id.digest = folded(hash_of_text(finding->departure.detail));
    failures.push_back(summed(failure, parts, known, conformance.operation, conformance.subject));
  }
  return failures;
}

ProbeHashes hash_probes(const Subject& subject, Mode mode) {
  const Operation& operation = subject.operation();
  std::vector<Input> inputs = probes(operation);
  std::ranges::copy(traps(operation), std::back_inserter(inputs));
  const Columns calls(operation.signature, inputs);
  subject.call(calls.batch(), mode);

  const int shift = binade_group_shift(operation.argument_type());
  ProbeHashes hashes;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Encoding result = calls.result(operation.result_index(), i);
    // A rebuild may give another NaN, or another result where C allows any.
    if (operation.result_type().is_nan(result) ||
        is_left_open(operation, inputs[i], {mode.rounding, subject.effect_of(mode.denormals)}))
      continue;
    hashes[inputs[i][0] >> shift] += hash_word(digest_of(inputs[i], 1), digest_of({result}, 1));
  }
  return hashes;
}

std::vector<Failure> audit_failures(std::span<const Audit> audits, std::string_view ending,
                                    const ProbeHashes& probe_hashes,
                                    std::span<const KnownFailure> known) {
  std::map<std::string, std::pair<Failure, std::vector<Part>>> by_rule;
  for (const Audit& audit : audits) {
    FPMATH_ASSERT(audit.rows.size() == 1);
    const Row& row = audit.rows.front();
    const report::Document stored = report::stored_audit(audit);
    // An assessment's first failure is that of the limit, if that is broken.
    bool is_breach = row.tally.breaches.count > 0;
    for (const report::Remark& remark : report::assess(stored.audits.front()).remarks) {
      if (remark.weight != report::Weight::failure) continue;
      std::string rule = (is_breach ? "over-limit" : remark.tag) + std::string(ending);
      std::ranges::replace(rule, ' ', '-');
      Failure failure{{rule}, remark.text, remark.call, remark.again};
      failure.can_be_known = is_breach || remark.fault == report::Fault::undecided;
      auto& parts = by_rule.try_emplace(rule, failure, std::vector<Part>{}).first->second.second;
      if (std::exchange(is_breach, false)) {
        std::ranges::copy(parts_by_binade(audit, probe_hashes, &Tally::breaches),
                          std::back_inserter(parts));
      } else {
        // Only undecided inputs can be known of these, and the oracle alone chooses them.
        const Finding& undecided = row.tally.undecided;
        parts.push_back({failure.can_be_known ? undecided.count : 1,
                         folded(digest_of(undecided.first.input, 1)), undecided.first.input,
                         row.mode});
      }
    }
  }
  std::vector<Failure> failures;
  failures.reserve(by_rule.size());
  for (const auto& [rule, found] : by_rule) {
    failures.push_back(
        summed(found.first, found.second, known, audits.front().operation, audits.front().subject));
  }
  return failures;
}

Failure zero_sign_failure(const Audit& audit, std::string_view ending,
                          const ProbeHashes& probe_hashes, std::span<const KnownFailure> known) {
  const Row& row = audit.rows.front();
  const auto& [count, first] = wrong_zeros(row.tally);
  const Failure failure{{fmt::format("zero-sign{}", ending)},
                        report::count_text(count, "zero") + " of the wrong sign",
                        audit.operation.call(first.input),
                        explain_command(audit.operation, audit.subject, first.input, row.mode)};
  return summed(failure, parts_by_binade(audit, probe_hashes, wrong_zeros), known, audit.operation,
                audit.subject);
}

}  // namespace fpmath::check
