#include "fpmath/utils/report/schema/writer.h"

#include <fmt/format.h>

#include <tuple>

#include "fpmath/utils/audit/evidence.h"
#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/report/schema/codec.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

template <typename Record>
Record stored_origin(const Operation& operation, const SubjectInfo& subject) {
  Record record;
  record.function = operation.name();
  record.output = operation.function->output;
  record.format = name(operation.format);
  record.library = subject.library;
  record.version = subject.version;
  record.file = subject.file;
  record.build_id = subject.build_id;
  record.dependencies.entries.assign(subject.dependencies.begin(), subject.dependencies.end());
  record.symbol = subject.symbol;
  record.target = subject.target;
  if (subject.entry_offset != 0) record.entry_offset = fmt::format("{:#x}", subject.entry_offset);
  record.load_effect = subject.load_effect;
  return record;
}

report::StoredLimit stored_limit(const Limit& whole) {
  const LimitPiece& first = whole.pieces[0];
  const Limit limit = whole.restricted ? whole.of(first, 0) : whole;
  report::StoredLimit stored;
  stored.max_ulp = limit.max_ulp;
  stored.ulp = name(whole.metric);
  stored.correctly_rounded = limit.correctly_rounded;
  if (limit.max_abs != infinite_error) stored.max_abs = limit.max_abs;
  if (limit.max_rel != infinite_error) stored.max_rel = limit.max_rel;
  if (!whole.restricted) return stored;
  (first.outside ? stored.outside : stored.inside) = {hex(first.low), hex(first.high)};
  if (whole.pieces[1].is_used() || first.is_whole() || first.by_ratio || first.ulp_per_order != 0)
    stored.text = limit_text(whole);
  return stored;
}

template <typename Record>
Record stored_interval(const Operation& operation, const Subtotal& part) {
  Record record;
  std::tie(record.from, record.to) = bounds_of(operation, part);
  record.max_ulp = part.tally.worst.error;
  record.worst_input = operation.arguments(part.tally.worst.at.input);
  return record;
}

report::Binade stored_binade(const Operation& operation, const Subtotal& part, Method method) {
  auto binade = stored_interval<report::Binade>(operation, part);
  binade.inputs = part.tally.inputs();
  binade.misrounded = part.tally.misrounded();
  if (binade.misrounded > 0 && method != Method::search)
    binade.fingerprint = part.tally.fingerprint;
  return binade;
}

report::BreachInterval stored_breaches(const Operation& operation, const Subtotal& part) {
  auto interval = stored_interval<report::BreachInterval>(operation, part);
  interval.over_limit = part.tally.breaches.count;
  interval.example = operation.arguments(part.tally.breaches.first.input);
  return interval;
}

void store_counts(const Operation& operation, const Row& row, report::Figures& stored) {
  const Tally& tally = row.tally;
  stored.inputs = tally.inputs();
  stored.misrounded = tally.misrounded();
  stored.flushed = tally.of(Outcome::flushed).count;
  stored.over_limit = tally.breaches.count;
  stored.histogram.assign(tally.histogram.begin(), tally.histogram.end());
  for (int kind = static_cast<int>(Outcome::flushed); kind < outcome_count; ++kind) {
    const auto outcome = static_cast<Outcome>(kind);
    const auto& [count, first] = tally.of(outcome);
    if (outcome != Outcome::flushed) stored.kinds.add(name(outcome)) = count;
    // The worst case is the example of an inaccuracy, unless it is correct.
    const bool is_shown = first == Case{} || tally.worst.at.result != row.correct;
    if (count == 0 || (outcome == Outcome::inaccurate && is_shown)) continue;
    stored.examples.add(name(outcome)) = {operation.arguments(first.input),
                                          operation.result_text(first.result)};
  }
}

void store_measures(const Operation& operation, const Row& row, report::Figures& stored) {
  const Tally& tally = row.tally;
  stored.undecided = row.undecided();
  if (stored.undecided > 0)
    stored.undecided_input =
        operation.arguments(row.flags && tally.undecided.count == 0 ? row.flags->undecided.input
                                                                    : tally.undecided.first.input);
  for (int i = 0; tally.judged() > 0 && i < operation.arity(); ++i) {
    stored.worst_input_decimal.push_back(
        operation.argument_type(i).decimal_text(tally.worst.at.input[i]));
  }
  if (!row.is_measured()) return;
  stored.max_abs = tally.measures.absolute.error;
  stored.max_abs_input = operation.arguments(tally.measures.absolute.at.input);
  stored.max_rel = tally.measures.relative.error;
  stored.max_rel_input = operation.arguments(tally.measures.relative.at.input);
  if (!row.has_mean()) return;
  stored.mean_ulp = row.mean_ulp();
  stored.bias_ulp = report::Signed{row.bias_ulp()};
}

void store_figures(const Audit& audit, const Row& row, report::Figures& stored) {
  const Operation& operation = audit.operation;
  store_counts(operation, row, stored);
  store_measures(operation, row, stored);
  if (row.tally.judged() > 0) {
    const Worst& worst = row.tally.worst;
    stored.max_ulp = worst.error;
    stored.worst_input = operation.arguments(worst.at.input);
    stored.worst_result = operation.result_text(worst.at.result);
    stored.worst_correct = operation.result_text(row.correct);
    stored.again = explain_command(operation, audit.subject, worst.at.input, row.mode);
  }
  if (audit.limit.is_set()) stored.limit = stored_limit(audit.limit);
  for (const Subtotal& part : row.breaches)
    stored.intervals_over_limit.push_back(stored_breaches(operation, part));
  for (const Subtotal& part : row.binades)
    stored.binades.push_back(stored_binade(operation, part, row.method));
}

std::vector<report::WrongSignals> stored_signals(const Audit& audit, const FlagReport& flags,
                                                 Mode mode) {
  const Operation& operation = audit.operation;
  std::vector<report::WrongSignals> stored;
  for (const auto& [rule, all, parts] : flags.rules) {
    std::vector<report::SignalInterval> intervals;
    for (const SignalFinding& part : parts) {
      const auto [from, to] = bounds_of(operation, {part.input[0], part.last, {}});
      intervals.push_back(
          {from, to, part.count, part.digest ? fmt::format("{:016x}", *part.digest) : ""});
    }
    stored.push_back(
        {rule.name(), all.count, operation.arguments(all.input), operation.result_text(all.result),
         flag_names(all.raised.flags), errno_name(all.raised.error_number),
         explain_command(operation, audit.subject, all.input, mode), std::move(intervals)});
  }
  return stored;
}

void store_flags(const Audit& audit, const FlagReport& flags, Mode mode, report::Accuracy& stored) {
  stored.wrong_flags = flags.wrong_flags;
  stored.wrong_errno = flags.wrong_errno;
  stored.strict = audit.flags.strict;
  stored.errno_required = audit.flags.errno_policy == ErrnoPolicy::required;
  stored.errno_ignored = audit.flags.errno_policy == ErrnoPolicy::ignored;
  stored.flag_findings = stored_signals(audit, flags, mode);
}

report::Accuracy stored_row(const Audit& audit, const Row& row) {
  constexpr std::array<std::string_view, 3> methods{"sweep", "search", "list"};
  const Operation& operation = audit.operation;
  auto stored = stored_origin<report::Accuracy>(operation, audit.subject);
  stored.range = row.range;
  stored.bounds = row.bounds;
  stored.excluded = audit.excluded;
  stored.rounding = name(row.mode.rounding);
  stored.denormals = name(row.mode.denormals);
  const bool flushes_both = row.mode.denormals == Denormals::ftz && audit.ftz_implies_daz;
  stored.judged_as = flushes_both ? "ftz-daz" : stored.denormals;
  stored.method = methods[static_cast<std::size_t>(row.method)];
  if (row.method == Method::search) stored.seed = audit.seed;
  stored.exhaustive = row.is_exhaustive();
  stored.partial = row.partial;
  if (const auto& lone = row.lone_call) {
    stored.lone_call = {operation.result_text(lone->result), lone->error, lone->breaks_limit};
  }
  stored.verdict = verdict_name(audit, row);
  stored.rests_on = rests_on(audit, row);
  stored.not_checked = not_checked(audit);
  store_figures(audit, row, stored);
  if (const std::optional<HardEvidence>& hard = row.hard) {
    const auto count = [](int bits) { return static_cast<std::uint64_t>(bits); };
    stored.hard = {hard->cases, count(hard->hardest), count(hard->complete_from),
                   count(hard->misrounds_from)};
  }
  if (row.flags) store_flags(audit, *row.flags, row.mode, stored);
  for (const Row& list : row.fixed_samples) {
    report::FixedSample& sample = stored.fixed_samples.emplace_back();
    sample.name = list.range;
    sample.bounds = list.bounds;
    store_figures(audit, list, sample);
    if (list.flags) sample.flag_findings = stored_signals(audit, *list.flags, list.mode);
    std::erase_if(sample.binades, [](const auto& binade) { return binade.misrounded == 0; });
  }
  if (row.shape) {
    for (const auto& [key, count] : {std::pair("range", row.shape->range),
                                     {"monotonicity", row.shape->monotonicity},
                                     {"symmetry", row.shape->symmetry}}) {
      stored.shape.add(key) = {
          count.checked, count.breaks,
          count.breaks > 0 ? operation.arguments({count.example}) : report::Arguments{}};
    }
  }
  for (const Worst& one : row.rejudged)
    stored.rejudged.push_back({operation.arguments(one.at.input), one.error});
  return stored;
}

report::Crash stored_crash(const Operation& operation, const SubjectInfo& subject,
                           const SubjectFailure& failure) {
  auto crash = stored_origin<report::Crash>(operation, subject);
  crash.rounding = name(failure.mode.rounding);
  crash.denormals = name(failure.mode.denormals);
  crash.input = operation.arguments(failure.input);
  crash.cause = failure.what();
  crash.again = explain_command(operation, subject, failure.input, failure.mode);
  return crash;
}

void store_cases(const Operation& operation, const RuleFinding& finding,
                 report::BrokenRule& stored) {
  constexpr std::size_t most_listed = 512;
  std::uint64_t digest = hash_of({});
  for (const auto& [input, roundings] : finding.cases) {
    digest = hash_word(digest_of(input, 1), digest);
    for (const Rounding rounding : roundings)
      digest = hash_word(static_cast<std::uint64_t>(rounding), digest);
    if (finding.cases.size() > most_listed) continue;
    report::FailingCase& listed = stored.cases.emplace_back();
    listed.input = operation.arguments(input);
    for (const Rounding rounding : roundings) listed.roundings.emplace_back(name(rounding));
  }
  stored.digest = fmt::format("{:016x}", digest);
  stored.edge_count = finding.edge_count;
}

report::BrokenRule stored_finding(const Conformance& report, const RuleFinding& finding) {
  report::BrokenRule stored;
  stored.rule = finding.departure.rule;
  stored.required = finding.departure.required;
  stored.count = finding.count;
  stored.detail = finding.departure.detail;
  if (!finding.input) return stored;
  store_cases(report.operation, finding, stored);
  for (const Rounding rounding : finding.roundings) stored.roundings.emplace_back(name(rounding));
  stored.input = report.operation.arguments(*finding.input);
  stored.result = report.operation.result_text(finding.result);
  stored.again = explain_command(report.operation, report.subject, *finding.input,
                                 {finding.roundings.front()});
  return stored;
}

report::Conformity stored_conformity(const Conformance& report) {
  auto stored = stored_origin<report::Conformity>(report.operation, report.subject);
  stored.calls = report.calls;
  stored.errno_checked = report.uses_errno;
  stored.conforms = !report.breaks_requirement() && !report.failure;
  stored.passes = report.passes();
  stored.strict = report.strict;
  stored.not_checked = report.unchecked;
  for (const RuleFinding& finding : report.findings)
    stored.findings.push_back(stored_finding(report, finding));
  return stored;
}

/// What may differ between two runs with the same results.
Json cost_json(const Audit& audit) {
  Json cost;
  cost["function"] = audit.operation.name();
  cost["library"] = audit.subject.library;
  cost["oracle"] = audit.oracle == Oracle::mpfr ? "mpfr" : "certified";
  if (!audit.warning.empty()) cost["warning"] = audit.warning;
  cost["seconds"] = audit.seconds;
  cost["mpfr_evaluations"] = audit.exact_calls;
  return cost;
}

}  // namespace

Json subject_json(const Operation& operation, const SubjectInfo& subject) {
  return with_fields(stored_origin<report::Origin>(operation, subject));
}

Json limit_json(const Limit& limit) { return with_fields(stored_limit(limit)); }

Json audit_json(std::span<const Audit> audits, bool partial) {
  report::Document document;
  document.partial = partial;
  Json head = json_document(name(document.kind));
  Json& costs = head["environment"]["costs"] = Json::array();
  for (const Audit& audit : audits) {
    for (const Row& row : audit.rows) document.audits.push_back(stored_row(audit, row));
    if (const auto& failure = audit.failure)
      document.crashes.push_back(stored_crash(audit.operation, audit.subject, *failure));
    costs.push_back(cost_json(audit));
  }
  return with_fields(std::move(document), std::move(head));
}

Json conformance_json(std::span<const Conformance> reports) {
  report::Document document;
  document.kind = report::Kind::conform;
  for (const Conformance& report : reports) {
    document.conformance.push_back(stored_conformity(report));
    if (const auto& failure = report.failure)
      document.crashes.push_back(stored_crash(report.operation, report.subject, *failure));
  }
  return with_fields(std::move(document), json_document(name(report::Kind::conform)));
}

}  // namespace fpmath
