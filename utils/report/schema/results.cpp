// The schema: the only place that names a record's JSON fields, in the order they are written.
#include "fpmath/utils/report/schema/results.h"

#include <cmath>

#include "fpmath/utils/report/schema/codec.h"
#include "fpmath/utils/subject/identity.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::report {

void list_fields(Codec& field, Origin& origin) {
  field.required("function", origin.function);
  field.if_set("output", origin.output);
  field.always("format", origin.format);
  field.if_set("pair_format", origin.pair_format);
  field.required("library", origin.library);
  field.always("version", origin.version);
  field.always("file", origin.file);
  field.always("build_id", origin.build_id);
  field.if_set("dependencies", origin.dependencies);
  field.always("symbol", origin.symbol);
  field.always("target", origin.target);
  bool target_is_host = describes_host(origin.target);
  field.if_set("target_is_host", target_is_host);
  field.if_set("entry_offset", origin.entry_offset);
  field.if_set("load_effect", origin.load_effect);
  field.if_set("signature", origin.signature);
  field.if_set("signature_assumed", origin.signature_assumed);
}

void list_fields(Codec& field, StoredLimit& limit) {
  field.always("max_ulp", limit.max_ulp);
  field.always("ulp", limit.ulp);
  field.always("correctly_rounded", limit.correctly_rounded);
  field.if_set("inside", limit.inside, Text::numbers);
  field.if_set("outside", limit.outside, Text::numbers);
  field.if_set("max_abs", limit.max_abs);
  field.if_set("max_rel", limit.max_rel);
  field.if_set("text", limit.text);
}

static void list_fields(Codec& field, Interval& interval) {
  field.required("from", interval.from, Text::numbers);
  field.required("to", interval.to, Text::numbers);
  field.required("max_ulp", interval.max_ulp);
  field.if_set("wide_max_ulp", interval.wide_max_ulp, Text::numbers);
  field.always("worst_input", interval.worst_input, Text::numbers);
}

static void list_fields(Codec& field, BreachInterval& interval) {
  list_fields(field, static_cast<Interval&>(interval));
  field.always("over_limit", interval.over_limit);
  field.always("example", interval.example, Text::numbers);
  field.always("example_result", interval.example_result);
}

static void list_fields(Codec& field, Binade& binade) {
  list_fields(field, static_cast<Interval&>(binade));
  field.required("inputs", binade.inputs);
  field.required("misrounded", binade.misrounded);
  field.if_set("fingerprint", binade.fingerprint);
}

static void list_fields(Codec& field, Example& example) {
  field.always("input", example.input, Text::numbers);
  field.always("result", example.result);
}

static void list_fields(Codec& field, Figures& row) {
  field.required("inputs", row.inputs);
  field.required("misrounded", row.misrounded);
  field.check(row.misrounded <= row.inputs, "within the number of inputs");
  field.always("flushed", row.flushed);
  field.required("max_ulp", row.max_ulp);
  field.always("worst_input", row.worst_input, Text::numbers);
  field.if_set("worst_result", row.worst_result);
  field.if_set("worst_correct", row.worst_correct);
  field.if_set("worst_input_decimal", row.worst_input_decimal);
  field.if_set("again", row.again);
  field.if_set("max_abs", row.max_abs);
  field.if_set("max_abs_input", row.max_abs_input, Text::numbers);
  field.if_set("max_abs_input_decimal", row.max_abs_input_decimal);
  field.if_set("max_rel", row.max_rel);
  field.if_set("max_rel_input", row.max_rel_input, Text::numbers);
  field.if_set("max_rel_input_decimal", row.max_rel_input_decimal);
  field.if_set("wide_max_ulp", row.wide_max_ulp, Text::numbers);
  field.if_set("wide_max_abs", row.wide_max_abs, Text::numbers);
  field.if_set("wide_max_rel", row.wide_max_rel, Text::numbers);
  field.if_set("mean_ulp", row.mean_ulp);
  field.if_set("bias_ulp", row.bias_ulp);
  field.always("undecided", row.undecided);
  field.if_set("undecided_input", row.undecided_input, Text::numbers);
  field.if_set("undecided_input_decimal", row.undecided_input_decimal);
  field.always("kinds", row.kinds);
  field.always("examples", row.examples);
  field.always("histogram", row.histogram);
  field.check(row.histogram.empty() || row.histogram.size() == bin_count, "ten counts");
  field.if_set("limit", row.limit);
  field.when(row.limit.has_value(), "over_limit", row.over_limit);
  field.when(row.limit.has_value(), "intervals_over_limit", row.intervals_over_limit);
  field.if_set("binades", row.binades);
}

static void list_fields(Codec& field, SignalInterval& interval) {
  field.required("from", interval.from, Text::numbers);
  field.required("to", interval.to, Text::numbers);
  field.required("count", interval.count);
  field.if_set("digest", interval.digest);
}

static void list_fields(Codec& field, WrongSignals& finding) {
  field.required("rule", finding.rule);
  field.required("count", finding.count);
  field.always("input", finding.input, Text::numbers);
  field.always("result", finding.result);
  field.always("flags", finding.flags);
  field.always("errno", finding.error_number);
  field.always("again", finding.again);
  field.always("intervals", finding.intervals);
}

static void list_fields(Codec& field, FixedSample& sample) {
  field.required("name", sample.name);
  field.required("bounds", sample.bounds);
  list_fields(field, static_cast<Figures&>(sample));
  field.if_set("flag_findings", sample.flag_findings);
}

static void list_fields(Codec& field, JudgedCase& one) {
  field.required("input", one.input, Text::numbers);
  field.required("ulp", one.ulp);
}

static void list_fields(Codec& field, ListedCases& list) {
  field.always("cases", list.cases);
  field.always("bits", list.bits);
  field.always("bounds", list.bounds);
  field.if_set("has_families", list.has_families);
}

static void list_fields(Codec& field, HardCases& hard) {
  field.always("cases", hard.cases);
  field.always("bits", hard.bits);
  field.if_set("complete_from", hard.complete_from);
  field.if_set("misrounds_from", hard.misrounds_from);
  field.if_set("built_in", hard.built_in);
}

static void list_fields(Codec& field, UnreachedLine& place) {
  field.required("file", place.file);
  field.required("line", place.line);
}

static void list_fields(Codec& field, FailingPath& path) {
  field.required("input", path.input, Text::numbers);
  field.required("from", path.from, Text::numbers);
  field.required("to", path.to, Text::numbers);
  field.check(path.to.size() == path.from.size(), "as many numbers as from");
}

static void list_fields(Codec& field, Branches& branches) {
  field.required("reached", branches.reached);
  field.required("total", branches.total);
  field.always("unreached", branches.unreached);
  field.always("cover", branches.cover);
  field.if_set("failing_paths", branches.failing_paths);
}

static void list_fields(Codec& field, Unrepeated& call) {
  field.always("result", call.result);
  field.always("ulp", call.ulp);
  field.always("over_limit", call.over_limit);
}

static void list_fields(Codec& field, ShapeCheck& check) {
  field.required("checked", check.checked);
  field.required("breaks", check.breaks);
  field.if_set("example", check.example, Text::numbers);
  field.if_set("bounds", check.bounds);
}

static void list_fields(Codec& field, StoredAxis& axis) {
  field.required("low", axis.low);
  field.required("high", axis.high);
  field.check(axis.low.value <= axis.high.value && std::isfinite(axis.high.value),
              "a finite number from low up");
  field.required("step", axis.step);
  field.check(axis.step > 0 && std::isfinite(axis.step), "a finite number above 0");
  field.if_set("tiny", axis.tiny);
  field.if_set("whole", axis.whole);
}

static void list_fields(Codec& field, StoredColumn& column) {
  field.required("from", column.from, Text::numbers);
  field.required("to", column.to, Text::numbers);
  field.required("min_ulp", column.min_ulp);
  field.required("max_ulp", column.max_ulp);
  field.required("inputs", column.inputs);
}

static void list_fields(Codec& field, StoredPlot& plot) {
  field.if_set("by", plot.by);
  field.required("axes", plot.axes);
  const std::size_t axes = plot.axes.size();
  field.check(axes == 1 || axes == 2, "one or two axes");
  field.if_set("worst", plot.worst, Text::numbers);
  field.check(plot.worst.empty() || plot.worst.size() == axes, "a position for each axis");
  field.if_set("unranked", plot.has_unranked);
  field.required("columns", plot.columns);
  const auto fits = [&](const auto& one) {
    return one.from.size() == axes && one.to.size() == axes;
  };
  field.check(std::ranges::all_of(plot.columns, fits), "columns with a position for each axis");
}

static void list_fields(Codec& field, Accuracy& row) {
  list_fields(field, static_cast<Origin&>(row));
  field.required("range", row.range);
  field.always("bounds", row.bounds);
  field.if_set("excluded", row.excluded);
  field.required("rounding", row.rounding);
  field.required("denormals", row.denormals);
  field.when(row.judged_as != row.denormals, "judged_as", row.judged_as);
  field.always("method", row.method);
  field.if_set("seed", row.seed);
  field.required("exhaustive", row.exhaustive);
  bool lower_bound = !row.exhaustive;
  field.always("lower_bound", lower_bound);
  field.always("partial", row.partial);
  field.if_set("lanes", row.lanes);
  field.if_set("limit_covers", row.limit_covers);
  field.always("verdict", row.verdict);
  field.always("rests_on", row.rests_on);
  field.always("not_checked", row.not_checked);
  list_fields(field, static_cast<Figures&>(row));
  field.if_set("hard", row.hard);
  field.if_set("branches", row.branches);
  field.if_set("unwatched", row.unwatched);
  field.if_set("swept_build", row.swept_build);
  field.if_set("wrong_flags", row.wrong_flags);
  field.when(row.wrong_flags.has_value(), "wrong_errno", row.wrong_errno);
  field.when(row.wrong_flags.has_value(), "strict", row.strict);
  field.when(row.wrong_flags.has_value(), "errno_required", row.errno_required);
  field.if_set("flag_inputs", row.flag_inputs);
  field.if_set("undecided_flags", row.undecided_flags);
  field.if_set("undecided_flags_input", row.undecided_flags_input, Text::numbers);
  field.if_set("errno_ignored", row.errno_ignored);
  field.when(row.wrong_flags || !row.flag_findings.empty(), "flag_findings", row.flag_findings);
  // A record holds its stages as a last sample without inputs. A file has fields for them.
  FixedSample stages;
  if (!row.fixed_samples.empty() && row.fixed_samples.back().name.starts_with("stages ")) {
    stages = std::move(row.fixed_samples.back());
    row.fixed_samples.pop_back();
  }
  field.if_set("fixed_samples", row.fixed_samples);
  field.if_set("stages_key", stages.name);
  field.if_set("stages", stages.bounds);
  if (!stages.name.empty()) row.fixed_samples.push_back(std::move(stages));
  field.if_set("rejudged", row.rejudged);
  field.if_set("lone_call", row.lone_call);
  field.if_set("shape", row.shape);
  field.if_set("plot", row.plot);
}

static void list_fields(Codec& field, FailingCase& one) {
  field.required("input", one.input, Text::numbers);
  field.required("roundings", one.roundings);
}

static void list_fields(Codec& field, BrokenRule& finding) {
  field.required("rule", finding.rule);
  field.required("required", finding.required);
  field.required("count", finding.count);
  field.always("detail", finding.detail);
  field.if_set("roundings", finding.roundings);
  field.if_set("input", finding.input, Text::numbers);
  field.if_set("result", finding.result);
  field.if_set("again", finding.again);
  field.if_set("edge_count", finding.edge_count);
  field.if_set("digest", finding.digest);
  field.if_set("cases", finding.cases);
}

static void list_fields(Codec& field, Conformity& row) {
  list_fields(field, static_cast<Origin&>(row));
  field.required("calls", row.calls);
  field.always("errno_checked", row.errno_checked);
  field.required("conforms", row.conforms);
  field.always("passes", row.passes);
  field.if_set("strict", row.strict);
  field.if_set("leniency", row.leniency);
  field.always("not_checked", row.not_checked);
  field.always("findings", row.findings);
}

static void list_fields(Codec& field, Crash& crash) {
  list_fields(field, static_cast<Origin&>(crash));
  field.always("rounding", crash.rounding);
  field.always("denormals", crash.denormals);
  field.always("input", crash.input, Text::numbers);
  field.required("cause", crash.cause);
  field.always("again", crash.again);
}

static void list_fields(Codec& field, NotJudged& one) {
  field.required("function", one.function);
  field.required("library", one.library);
  field.required("cause", one.cause);
  field.required("fails", one.fails);
}

static void list_fields(Codec& field, Cost& cost) {
  field.always("function", cost.function);
  field.always("library", cost.library);
  field.always("oracle", cost.oracle);
  field.if_set("warning", cost.warning);
  field.if_set("warning_kinds", cost.warning_kinds);
  field.if_set("readings", cost.readings);
  field.always("seconds", cost.seconds);
  field.always("mpfr_evaluations", cost.mpfr_evaluations);
  field.if_set("subject_seconds", cost.subject_seconds);
}

void list_fields(Codec& field, Document& document) {
  field.within("environment", [&](Codec environment) {
    environment.when(document.kind == Kind::audit, "costs", document.costs);
  });
  field.when(document.kind == Kind::audit, "partial", document.partial);
  field.if_set("interrupted", document.interrupted);
  field.always("failures", document.crashes);
  field.always("not_judged", document.not_judged);
  if (document.kind == Kind::audit) field.required("results", document.audits);
  if (document.kind == Kind::conform) field.required("results", document.conformance);
}

}  // namespace fpmath::report
