#include "fpmath/utils/report/schema/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/schema/codec.h"
#include "fpmath/utils/report/schema/wide_figures.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

template <typename Record>
Record stored_origin(const Operation& operation, const SubjectInfo& subject) {
  Record record;
  record.function = operation.name();
  record.output = operation.function->output;
  record.format = operation.type.format_name();
  if (operation.result_type().is_pair()) record.pair_format = operation.result_type().format_name();
  record.library = subject.library;
  record.version = subject.version;
  record.file = subject.file;
  record.build_id = subject.build_id;
  record.dependencies.entries.assign(subject.dependencies.begin(), subject.dependencies.end());
  record.symbol = subject.symbol;
  record.target = subject.target;
  if (subject.entry_offset != 0) record.entry_offset = fmt::format("{:#x}", subject.entry_offset);
  record.load_effect = subject.load_effect;
  record.signature = subject.signature;
  record.signature_assumed = subject.signature_assumed;
  return record;
}

StoredLimit stored_limit(const Limit& whole) {
  const LimitPiece& first = whole.pieces[0];
  const Limit limit = whole.restricted ? whole.of(first, 0) : whole;
  StoredLimit stored;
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

Interval stored_interval(const Operation& operation, const Row& row, const Subtotal& part) {
  const auto [from, to] = bounds_of(operation, part);
  const Worst& worst = part.tally.worst;
  return {from, to, worst.error, operation.arguments(worst.at.input),
          wide_ulps(operation, worst, row.mode.rounding)};
}

Binade stored_binade(const Operation& operation, const Row& row, const Subtotal& part) {
  const Tally& tally = part.tally;
  Binade binade{stored_interval(operation, row, part), tally.inputs(), tally.misrounded(), {}};
  if (binade.misrounded > 0 && row.method != Method::search) binade.fingerprint = tally.fingerprint;
  return binade;
}

BreachInterval stored_breaches(const Operation& operation, const Row& row, const Subtotal& part) {
  const auto& [count, first] = part.tally.breaches;
  return {stored_interval(operation, row, part), count, operation.arguments(first.input),
          operation.result_text(first.result)};
}

void store_counts(const Operation& operation, const Row& row, Figures& stored) {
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

void store_measures(const Operation& operation, const Row& row, Figures& stored) {
  const auto store_input = [&](const Case& one, Arguments& exact, Arguments& decimals) {
    exact = operation.arguments(one.input);
    for (int i = 0; i < operation.arity(); ++i)
      decimals.push_back(operation.argument_type(i).decimal_text(one.input[i]));
  };
  const Tally& tally = row.tally;
  stored.undecided = std::max(tally.undecided.count, row.flags ? row.flags->undecided.count : 0);
  if (stored.undecided > 0) {
    store_input(row.flags && tally.undecided.count == 0 ? Case{row.flags->undecided.input}
                                                        : tally.undecided.first,
                stored.undecided_input, stored.undecided_input_decimal);
  }
  if (tally.judged() > 0)
    store_input(tally.worst.at, stored.worst_input, stored.worst_input_decimal);
  if (!row.is_measured()) return;
  Worst absolute = tally.measures.absolute;
  Worst relative = tally.measures.relative;
  stored.wide_max_abs = widen_measure(operation, row, &WideError::absolute, absolute);
  stored.wide_max_rel = widen_measure(operation, row, &WideError::relative, relative);
  stored.max_abs = absolute.error;
  stored.max_rel = relative.error;
  store_input(absolute.at, stored.max_abs_input, stored.max_abs_input_decimal);
  store_input(relative.at, stored.max_rel_input, stored.max_rel_input_decimal);
  if (!row.has_mean()) return;
  stored.mean_ulp = row.mean_ulp();
  stored.bias_ulp = Signed{row.bias_ulp()};
}

void store_figures(const Audit& audit, const Row& row, Figures& stored) {
  const Operation& operation = audit.operation;
  store_counts(operation, row, stored);
  store_measures(operation, row, stored);
  if (row.tally.judged() > 0) {
    const Worst& worst = row.tally.worst;
    stored.max_ulp = worst.error;
    stored.wide_max_ulp = wide_ulps(operation, worst, row.mode.rounding);
    stored.worst_result = operation.result_text(worst.at.result);
    stored.worst_correct = operation.result_text(row.correct);
    stored.again = explain_command(operation, audit.subject, worst.at.input, row.mode);
  }
  if (audit.limit.is_set()) stored.limit = stored_limit(audit.limit);
  for (const Subtotal& part : row.breaches)
    stored.intervals_over_limit.push_back(stored_breaches(operation, row, part));
  for (const Subtotal& part : row.binades)
    stored.binades.push_back(stored_binade(operation, row, part));
}

std::vector<WrongSignals> stored_signals(const Audit& audit, const FlagReport& flags, Mode mode) {
  const Operation& operation = audit.operation;
  std::vector<WrongSignals> stored;
  for (const auto& [rule, all, parts] : flags.rules) {
    std::vector<SignalInterval> intervals;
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

void store_flags(const Audit& audit, const FlagReport& flags, Mode mode, Accuracy& stored) {
  stored.flag_findings = stored_signals(audit, flags, mode);
  // A change of the mode is found even where no call's flags are judged.
  if (flags.inputs == 0 && !flags.rules.empty()) return;
  stored.wrong_flags = flags.wrong_flags;
  stored.wrong_errno = flags.wrong_errno;
  if (!flags.rules.empty() && flags.inputs > stored.inputs) stored.flag_inputs = flags.inputs;
  stored.undecided_flags = flags.undecided.count;
  if (stored.undecided_flags > 0)
    stored.undecided_flags_input = audit.operation.arguments(flags.undecided.input);
  stored.strict = audit.flags.strict;
  stored.errno_required = audit.flags.errno_policy == ErrnoPolicy::required;
  stored.errno_ignored = audit.flags.errno_policy == ErrnoPolicy::ignored;
}

/// Whether there are inputs for which every result is right.
bool has_open_results(const Operation& operation) {
  const Function& function = *operation.function;
  const bool may_lack_a_value = function.match == Match::equal || function.match == Match::low_bits;
  return (operation.result_type().is_integer() && may_lack_a_value) ||
         std::ranges::any_of(function.special_cases,
                             [](const SpecialCase& one) { return one.ruling.any_result; });
}

/// What the audit leaves open, such as "flags and errno" and "other rounding modes".
std::vector<std::string> not_checked(const Audit& audit) {
  const auto lacks = [&](const auto& all, auto part) {
    return !std::ranges::all_of(all, [&](auto one) {
      return std::ranges::any_of(audit.rows, [&](const Row& row) { return row.mode.*part == one; });
    });
  };
  std::vector<std::string> open;
  if (!audit.limit.is_set()) {
    open.emplace_back("any limit");
  } else if (std::ranges::any_of(audit.rows, &Row::has_unlimited_input)) {
    open.emplace_back("errors where the limit does not apply");
  }
  if (std::ranges::count(audit.rows, "all", &Row::range) == 0) open.emplace_back("other inputs");
  if (!audit.excluded.empty()) open.push_back("inputs where " + audit.excluded);
  if (has_open_results(audit.operation)) open.emplace_back("results that C leaves open");
  if (const Type type = audit.operation.result_type(); !type.is_integer()) {
    if (layout_of(type.format()).specials == Specials::none)
      open.emplace_back("inputs whose exact value is a NaN, which the format lacks");
  } else if (audit.operation.function->is_conversion &&
             (type.least() < 0 || !audit.operation.argument_type().is_integer())) {
    open.push_back(fmt::format(
        "NaNs and values that round to outside [{}, {}], where C leaves the result open",
        type.least(), type.greatest()));
  }
  if (lacks(all_roundings, &Mode::rounding)) open.emplace_back("other rounding modes");
  if (lacks(all_denormals, &Mode::denormals)) open.emplace_back("other denormal modes");
  if (std::ranges::any_of(audit.rows, [](const Row& row) { return !row.swept_build.empty(); }))
    open.emplace_back("the host's build, beyond a sample");
  if (audit.lanes > 1) open.emplace_back("each input in other lanes");
  if (!audit.flags.judged) {
    open.emplace_back("flags and errno");
  } else if (audit.operation.result_index() == 0) {
    if (!audit.flags.strict && !audit.operation.function->is_exact()) open.emplace_back("inexact");
    if (audit.flags.errno_policy != ErrnoPolicy::required) open.emplace_back("errno");
    if (!std::ranges::all_of(audit.rows, [](const Row& row) { return row.flags.has_value(); }))
      open.emplace_back("flags and errno while flushing");
  }
  return open;
}

void store_shape(const Operation& operation, const Shape& shape, Accuracy& stored) {
  const auto check = [&](const ShapeCount& count) {
    return ShapeCheck{count.checked, count.breaks,
                      count.breaks > 0 ? operation.arguments({count.example}) : Arguments{}};
  };
  ShapeCheck& range = stored.shape.add("range") = check(shape.range);
  const Type type = operation.result_type();
  range.bounds = {type.decimal_text(shape.lowest), type.decimal_text(shape.highest)};
  stored.shape.add("monotonicity") = check(shape.monotonicity);
  stored.shape.add("symmetry") = check(shape.symmetry);
}

StoredPlot stored_plot(const Plot& plot) {
  const auto text = [](double position) { return std::isnan(position) ? "nan" : hex(position); };
  StoredPlot stored{printable(plot.by), {}, {}, {}, plot.has_unranked};
  for (const PlotAxis& axis : plot.axes)
    stored.axes.push_back({{axis.low}, {axis.high}, axis.step, axis.tiny, axis.whole});
  for (const auto& [positions, errors, inputs] : plot.columns) {
    // Adding 0 drops the sign of a zero.
    StoredColumn column{{}, {}, {errors.least + 0.0}, {errors.greatest + 0.0}, inputs};
    for (const auto& [least, greatest] : std::span(positions).first(plot.axes.size())) {
      column.from.push_back(text(least));
      column.to.push_back(text(greatest));
    }
    stored.columns.push_back(std::move(column));
  }
  for (const double position : plot.worst) stored.worst.push_back(text(position));
  return stored;
}

Branches stored_branches(const Operation& operation, const BranchReport& report) {
  Branches stored{report.reached, report.total, {}, {}, {}};
  for (const auto& [file, line] : report.unreached)
    stored.unreached.push_back({printable(file), line});
  for (const auto& [input, correct] : report.cover)
    stored.cover.push_back({operation.arguments(input), operation.result_text(correct)});
  for (const auto& [input, sides] : report.failing_paths) {
    Input from{};
    Input to{};
    for (std::size_t k = 0; k < sides.size(); ++k) {
      const NumberLine line(operation.argument_type(k));
      from.at(k) = line.encoding(sides[k].first);
      to.at(k) = line.encoding(sides[k].last);
    }
    stored.failing_paths.push_back(
        {operation.arguments(input), operation.arguments(from), operation.arguments(to)});
  }
  return stored;
}

Accuracy stored_row(const Audit& audit, const Row& row) {
  const Operation& operation = audit.operation;
  auto stored = stored_origin<Accuracy>(operation, audit.subject);
  stored.range = row.range;
  stored.bounds = row.bounds;
  stored.excluded = audit.excluded;
  stored.rounding = name(row.mode.rounding);
  stored.denormals = name(row.mode.denormals);
  const bool flushes_both = row.mode.denormals == Denormals::ftz && audit.ftz_implies_daz;
  stored.judged_as = flushes_both ? "ftz-daz" : stored.denormals;
  stored.method = method_name(row.method);
  if (row.method == Method::search) stored.seed = audit.seed;
  stored.exhaustive = row.is_exhaustive();
  stored.partial = row.partial;
  if (const auto& lone = row.lone_call)
    stored.lone_call = {operation.result_text(lone->result), lone->error, lone->breaks_limit};
  if (audit.lanes > 1) stored.lanes = audit.lanes;
  stored.swept_build = row.swept_build;
  if (audit.limit.is_set())
    stored.limit_covers = !row.has_unlimited_input ? "all"
                          : row.has_limited_input  ? "some"
                                                   : "none";
  stored.warning = audit.warning;
  stored.warning_kinds = audit.warning_kinds;
  stored.not_checked = not_checked(audit);
  store_figures(audit, row, stored);
  if (const std::optional<HardEvidence>& hard = row.hard) {
    const auto count = [](int bits) { return static_cast<std::uint64_t>(bits); };
    stored.hard = {hard->cases, count(hard->hardest), count(hard->complete_from),
                   count(hard->misrounds_from)};
    if (const std::optional<ListEvidence>& list = hard->built_in)
      stored.hard->built_in = {list->cases, count(list->bits), list->bounds, list->has_families};
  }
  if (row.branches) stored.branches = stored_branches(operation, *row.branches);
  stored.unwatched = row.unwatched;
  if (row.flags) store_flags(audit, *row.flags, row.mode, stored);
  for (const Row& list : row.fixed_samples) {
    FixedSample& sample = stored.fixed_samples.emplace_back();
    sample.name = list.range;
    sample.bounds = list.bounds;
    store_figures(audit, list, sample);
    if (list.flags) sample.flag_findings = stored_signals(audit, *list.flags, list.mode);
    std::erase_if(sample.binades, [](const auto& binade) { return binade.misrounded == 0; });
  }
  if (row.shape) store_shape(operation, *row.shape, stored);
  if (row.plot) stored.plot = stored_plot(*row.plot);
  for (const Worst& one : row.rejudged)
    stored.rejudged.push_back({operation.arguments(one.at.input), one.error});
  decide(stored, audit.failure.has_value());
  return stored;
}

void store_cases(const Operation& operation, const RuleFinding& finding, BrokenRule& stored) {
  constexpr std::size_t most_listed = 512;
  std::uint64_t digest = hash_of({});
  for (const auto& [input, roundings] : finding.cases) {
    digest = hash_word(digest_of(input, 1), digest);
    for (const Rounding rounding : roundings)
      digest = hash_word(static_cast<std::uint64_t>(rounding), digest);
    if (finding.cases.size() > most_listed) continue;
    FailingCase& listed = stored.cases.emplace_back();
    listed.input = operation.arguments(input);
    for (const Rounding rounding : roundings) listed.roundings.emplace_back(name(rounding));
  }
  stored.digest = fmt::format("{:016x}", digest);
  stored.edge_count = finding.edge_count;
}

BrokenRule stored_finding(const Conformance& report, const RuleFinding& finding) {
  BrokenRule stored;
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

Conformity stored_conformity(const Conformance& report) {
  auto stored = stored_origin<Conformity>(report.operation, report.subject);
  stored.calls = report.calls;
  stored.errno_checked = report.uses_errno;
  stored.partial = report.failure.has_value();
  stored.leniency = report.leniency;
  stored.strict = report.strict;
  stored.not_checked = report.unchecked;
  for (const RuleFinding& finding : report.findings)
    stored.findings.push_back(stored_finding(report, finding));
  decide(stored);
  return stored;
}

}  // namespace

Origin origin_of(const Operation& operation, const SubjectInfo& subject) {
  return stored_origin<Origin>(operation, subject);
}

Crash stored_crash(const Operation& operation, const SubjectInfo& subject,
                   const SubjectFailure& failure) {
  auto crash = stored_origin<Crash>(operation, subject);
  crash.rounding = name(failure.mode.rounding);
  crash.denormals = name(failure.mode.denormals);
  crash.input = operation.arguments(failure.input);
  crash.cause = failure.what();
  crash.again = explain_command(operation, subject, failure.input, failure.mode);
  return crash;
}

Json limit_json(const Limit& limit) { return with_fields(stored_limit(limit)); }

std::string_view method_name(Method method) {
  constexpr std::array<std::string_view, 3> methods{"sweep", "search", "list"};
  return methods[static_cast<std::size_t>(method)];
}

Document stored_audit(const Audit& audit) {
  Document document;
  document.interrupted = audit.interrupted;
  document.partial = audit.interrupted || std::ranges::any_of(audit.rows, &Row::partial);
  for (const Row& row : audit.rows) document.audits.push_back(stored_row(audit, row));
  if (const auto& failure = audit.failure)
    document.crashes.push_back(stored_crash(audit.operation, audit.subject, *failure));
  const std::string& function = audit.operation.name();
  document.costs.push_back({function, audit.subject.library,
                            audit.oracle == Oracle::mpfr ? "mpfr" : "certified", audit.warning,
                            audit.list_readings, audit.seconds, audit.exact_calls,
                            audit.subject_seconds, audit.warning_kinds});
  if (audit.limit.is_set() && !document.partial &&
      std::ranges::none_of(audit.rows, &Row::has_limited_input) &&
      std::ranges::any_of(audit.rows, &Row::has_unlimited_input)) {
    document.not_judged.push_back(
        {function, audit.subject.library, "its limit is for none of these inputs", true});
  }
  return document;
}

Document stored_conformance(std::span<const Conformance> reports) {
  Document document;
  document.kind = Kind::conform;
  for (const Conformance& report : reports) {
    document.conformance.push_back(stored_conformity(report));
    if (const auto& failure = report.failure)
      document.crashes.push_back(stored_crash(report.operation, report.subject, *failure));
  }
  return document;
}

void append_audits(Document& document, const Document& more) {
  const auto append = [](auto& all, const auto& some) {
    all.insert(all.end(), some.begin(), some.end());
  };
  document.partial = document.partial || more.partial;
  document.interrupted = document.interrupted || more.interrupted;
  append(document.audits, more.audits);
  append(document.costs, more.costs);
  append(document.crashes, more.crashes);
  append(document.not_judged, more.not_judged);
}

void add_not_judged(Document& document, std::span<const LeftOut> functions, bool has_limit) {
  for (const auto& [function, library, cause] : functions)
    document.not_judged.push_back({function, library, cause, has_limit});
}

Json document_json(Document document) {
  Json head = json_document(name(document.kind));
  return with_fields(std::move(document), std::move(head));
}

}  // namespace fpmath::report
