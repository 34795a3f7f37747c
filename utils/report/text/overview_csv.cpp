// One CSV table for all kinds of result. A row leaves the other kinds' columns empty.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/overview.h"

namespace fpmath::report {
namespace {

/// Users' scripts depend on this order: add at the end.
constexpr auto csv_columns = std::to_array<std::string_view>(
    {"kind",          "function",      "format",     "library",     "version",       "target",
     "range",         "bounds",        "rounding",   "denormals",   "method",        "exhaustive",
     "partial",       "inputs",        "misrounded", "flushed",     "max_ulp",       "worst_input",
     "worst_input_y", "again",         "conforms",   "detail",      "name",          "time_ns",
     "spread_ns",     "repetitions",   "step",       "subnormals",  "file",          "output",
     "worst_input_z", "worst_input_w", "verdict",    "rests_on",    "not_checked",   "findings",
     "limit",         "over_limit",    "undecided",  "wrong_flags", "wrong_errno",   "max_abs",
     "max_rel",       "mean_ulp",      "bias_ulp",   "hard_cases",  "misrounds_from"});

class CsvRow {
 public:
  CsvRow(std::string_view kind, const Document& document) {
    text("kind", kind).text("file", document.file);
  }
  CsvRow(std::string_view kind, const Document& document, const Origin& origin)
      : CsvRow(kind, document) {
    text("function", origin.function).text("output", origin.output).text("format", origin.format);
    text("library", origin.library).text("version", origin.version).text("target", origin.target);
  }

  CsvRow& text(std::string_view column, std::string_view words) {
    fields_[column] = csv_text(words);
    return *this;
  }
  template <typename Value>
  CsvRow& value(std::string_view column, Value number) {
    fields_[column] = fmt::format("{}", number);
    return *this;
  }
  template <typename Value>
  CsvRow& value(std::string_view column, const std::optional<Value>& number) {
    return number ? value(column, *number) : *this;
  }
  CsvRow& verdict(const Assessment& assessment) {
    std::vector<std::string_view> findings;
    findings.reserve(assessment.remarks.size());
    for (const Remark& remark : assessment.remarks) findings.emplace_back(remark.text);
    text("verdict", standing_name(assessment.standing)).text("rests_on", assessment.rests_on);
    text("not_checked", fmt::format("{}", fmt::join(assessment.not_checked, "; ")));
    text("findings", fmt::format("{}", fmt::join(findings, " | ")));
    return text("limit", assessment.limit);
  }
  /// Hex floats keep their sign bare, for programs to read.
  CsvRow& input(const Arguments& arguments) {
    constexpr std::array columns{"worst_input", "worst_input_y", "worst_input_z", "worst_input_w"};
    for (std::size_t i = 0; i < std::min(arguments.size(), columns.size()); ++i)
      fields_[columns[i]] = arguments[i];
    return *this;
  }

  [[nodiscard]] std::string line() {
    std::vector<std::string_view> all;
    all.reserve(csv_columns.size());
    for (const std::string_view column : csv_columns) all.emplace_back(fields_[column]);
    return fmt::format("{}\r\n", fmt::join(all, ","));
  }

 private:
  std::map<std::string_view, std::string> fields_;
};

std::string audit_line(const Document& document, const Accuracy& row) {
  CsvRow csv("audit", document, row);
  csv.text("range", row.range).text("bounds", row.bounds).text("rounding", row.rounding);
  csv.text("denormals", row.denormals).text("method", row.method);
  csv.value("exhaustive", row.exhaustive).value("partial", row.partial).value("inputs", row.inputs);
  csv.value("misrounded", row.misrounded).value("flushed", row.flushed);
  csv.verdict(assess(row)).value("undecided", row.undecided).value("wrong_flags", row.wrong_flags);
  csv.value("max_abs", row.max_abs).value("max_rel", row.max_rel).value("mean_ulp", row.mean_ulp);
  if (row.limit) csv.value("over_limit", row.over_limit);
  if (row.wrong_flags && !row.errno_ignored) csv.value("wrong_errno", row.wrong_errno);
  if (row.bias_ulp) csv.value("bias_ulp", row.bias_ulp->value);
  if (row.hard) csv.value("hard_cases", row.hard->cases);
  if (row.hard && row.hard->misrounds_from > 0)
    csv.value("misrounds_from", row.hard->misrounds_from);
  csv.value("max_ulp", row.largest_ulp());
  if (!row.wide_max_ulp.empty()) csv.text("max_ulp", row.wide_max_ulp);
  if (!row.wide_max_abs.empty()) csv.text("max_abs", row.wide_max_abs);
  if (!row.wide_max_rel.empty()) csv.text("max_rel", row.wide_max_rel);
  return csv.input(row.worst_input).text("again", row.again).line();
}

std::string conformity_line(const Document& document, const Conformity& row) {
  std::vector<std::string_view> broken;
  for (const BrokenRule& finding : row.findings) {
    if (finding.required) broken.emplace_back(finding.rule);
  }
  CsvRow csv("conform", document, row);
  csv.value("partial", row.partial).value("inputs", row.calls).value("conforms", row.conforms);
  return csv.verdict(assess(row)).text("detail", fmt::format("{}", fmt::join(broken, "; "))).line();
}

std::string timing_line(const Document& document, const BenchmarkRow& row) {
  CsvRow csv("bench", document);
  csv.text("name", row.name).text("library", row.library).text("detail", row.error);
  if (!row.error.empty()) return csv.line();
  csv.value("time_ns", row.median_ns).value("repetitions", row.repetitions);
  if (row.repetitions > 1) csv.value("spread_ns", row.spread_ns);
  return csv.line();
}

}  // namespace

std::string overview_csv(const Overview& overview) {
  std::string csv = fmt::format("{}\r\n", fmt::join(csv_columns, ","));
  for (const Document& document : overview.documents) {
    for (const Accuracy& row : document.audits) csv += audit_line(document, row);
    for (const Conformity& row : document.conformance) csv += conformity_line(document, row);
    for (const Crash& row : document.crashes) {
      CsvRow line("failure", document, row);
      line.text("rounding", row.rounding).text("denormals", row.denormals).text("verdict", "fail");
      csv += line.input(row.input).text("detail", row.cause).text("again", row.again).line();
    }
    for (const NotJudged& one : document.not_judged) {
      CsvRow line("not_judged", document);
      line.text("function", one.function).text("library", one.library).text("detail", one.cause);
      csv += line.text("verdict", one.fails ? "fail" : "").line();
    }
    for (const BenchmarkRow& row : document.timings) csv += timing_line(document, row);
    for (const StencilRun& run : document.stencil_runs) {
      CsvRow line("stencil", document);
      line.text("name", document.stencil_problem)
          .text("denormals", run.denormals)
          .verdict(assess(run));
      for (const StencilSample& sample : run.samples) {
        line.value("step", sample.step).value("time_ns", 1e9 * sample.seconds_a_step);
        csv += line.value("subnormals", sample.subnormals).line();
      }
    }
  }
  return csv;
}

}  // namespace fpmath::report
