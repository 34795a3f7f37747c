// Stored documents: what is written reads back, old files open, and bad ones are refused by name.
#include <gtest/gtest.h>

#include <limits>
#include <string>

#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/schema/reader.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/report/text/audit_text.h"
#include "fpmath/utils/report/text/conformance_report.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/memory_file.h"

namespace fpmath::report {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Document from_text(const std::string& text) {
  const MemoryFile file(text);
  return read_document(file.path());
}

Document reread(const Document& document) { return from_text(json_text(document_json(document))); }

std::string refusal_of(const std::string& text) {
  try {
    (void)from_text(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "it was accepted";
}

Accuracy passing_row() {
  Accuracy row;
  row.function = "expf";
  row.format = "binary32";
  row.library = "mine.so";
  row.range = "1:2";
  row.rounding = "nearest";
  row.denormals = row.judged_as = "ieee";
  row.method = "sweep";
  row.exhaustive = true;
  row.inputs = 100;
  row.max_ulp = 0.25;
  row.worst_input = {"0x1.8p+0"};
  row.again = "fpmath explain expf --lib mine.so -- 0x1.8p+0";
  row.histogram = {100, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  row.binades.emplace_back().inputs = 100;
  row.binades[0].from = "0x1p+0";
  row.binades[0].to = "0x1p+1";
  row.limit.emplace().max_ulp = 1;
  row.limit->ulp = "exact";
  row.limit_covers = "all";
  return row;
}

Document document_of(Accuracy row, bool crashed = false) {
  decide(row, crashed);
  Document document;
  document.costs.push_back(
      {row.function, row.library, "certified", row.warning, {"a reading"}, 2, 7});
  document.audits.push_back(std::move(row));
  return document;
}

Document document_with_every_fault() {
  Accuracy row = passing_row();
  row.signature = "float(float)";
  row.signature_assumed = true;
  row.lanes = 8;
  row.warning = "a warning";
  row.misrounded = row.over_limit = 3;
  row.max_ulp = infinity;
  row.kinds.add("spurious_nan") = 3;
  row.examples.add("spurious_nan") = {{"0x1.8p+0"}, "nan"};
  row.max_abs = infinity;
  row.max_rel = 0.5;
  row.max_abs_input = row.max_rel_input = row.undecided_input = {"0x1.4p+0"};
  row.max_abs_input_decimal = row.max_rel_input_decimal = row.undecided_input_decimal = {"1.25"};
  row.wide_max_abs = "1.5e+4000";
  row.mean_ulp = 0.125;
  row.bias_ulp = Signed{-0.125};
  row.undecided = 1;
  row.lone_call = {"0x1p+0", 9, true};
  row.shape.add("range") = {100, 2, {"0x1p+0"}, {"0", "inf"}};
  row.wrong_flags = 1;
  row.flag_findings.push_back({"spurious-invalid",
                               1,
                               {"0x1p+0"},
                               "nan",
                               {"invalid"},
                               "0",
                               "again",
                               {{"0x1p+0", "0x1p+0", 1}}});
  Document document = document_of(row);
  document.not_judged.push_back({"logf", "mine.so", "it has another type", true});
  return document;
}

TEST(Schema, AnAuditReadsBackAsItWasWritten) {
  const Document written = document_with_every_fault();
  const Document read = reread(written);
  EXPECT_EQ(document_json(read), document_json(written));
  EXPECT_EQ(audit_text(read, Detail::binades), audit_text(written, Detail::binades));
  EXPECT_EQ(read.audits.at(0).max_ulp, infinity);
  EXPECT_EQ(read.audits.at(0).warning, "a warning");
  EXPECT_EQ(read.not_judged.at(0).function, "logf");
}

TEST(Schema, AConformanceRunReadsBackAsItWasWritten) {
  Document written;
  written.kind = Kind::conform;
  Conformity& row = written.conformance.emplace_back();
  row.function = "expf";
  row.format = "binary32";
  row.library = "mine.so";
  row.not_checked.emplace();
  row.leniency = "a reason";
  BrokenRule& finding = row.findings.emplace_back();
  finding.rule = "value";
  finding.required = true;
  finding.roundings = {"up"};
  finding.input = {"inf"};
  decide(row);
  const Document read = reread(written);
  EXPECT_EQ(document_json(read), document_json(written));
  EXPECT_EQ(conformance_text(read, true), conformance_text(written, true));
  EXPECT_EQ(exit_status(read), ExitStatus::limit_broken);
}

TEST(Schema, TheGravestFaultGivesTheVerdictAndTheExitStatus) {
  const auto outcome = [](const Document& written) {
    const Document read = reread(written);
    return std::pair(read.audits.at(0).verdict, static_cast<int>(exit_status(read)));
  };
  const auto is = [](const std::string& verdict, int status) { return std::pair(verdict, status); };
  Accuracy row = passing_row();
  Document document = document_of(row);
  EXPECT_EQ(outcome(document), is("pass", 0));
  document.not_judged.push_back({"logf", "mine.so", "a cause", false});
  EXPECT_EQ(outcome(document), is("pass", 0));
  document.not_judged.back().fails = true;
  EXPECT_EQ(outcome(document), is("pass", 2));

  row.undecided = 1;
  EXPECT_EQ(outcome(document_of(row)), is("undecided", 1));
  EXPECT_EQ(outcome(document_of(row, true)), is("unfinished", 1));
  row.over_limit = 1;
  document.audits = document_of(row, true).audits;
  EXPECT_EQ(outcome(document), is("fail", 1));
  document.interrupted = true;
  EXPECT_EQ(outcome(document), is("fail", 130));
  document.crashes.emplace_back().function = "expf";
  EXPECT_EQ(outcome(document), is("fail", 3));
}

TEST(Schema, DocumentsOfTheFirstReleaseOpen) {
  const Document audit = read_document(CLI_INPUTS "/schema1/audit.json");
  ASSERT_EQ(audit.audits.size(), 2);
  EXPECT_EQ(assess(audit.audits[0]).standing, Standing::pass);
  EXPECT_EQ(audit.audits[1].over_limit, 3'741'182);
  EXPECT_EQ(exit_status(audit), ExitStatus::limit_broken);
  EXPECT_EQ(exit_status(read_document(CLI_INPUTS "/schema1/conform.json")),
            ExitStatus::limit_broken);
  EXPECT_FALSE(read_document(CLI_INPUTS "/schema1/bench.json").timings.empty());
  EXPECT_FALSE(read_document(CLI_INPUTS "/schema1/stencil.json").stencil_runs.empty());

  const Accuracy minimal = read_document(CLI_INPUTS "/schema1/minimal.json").audits.at(0);
  EXPECT_EQ(minimal.format, "binary32");
  EXPECT_EQ(minimal.method, "sweep");
  EXPECT_EQ(minimal.again, "fpmath explain expf --lib glibc -- -0x1.ce651ep-8");
}

TEST(Schema, StoredWordsThatOverstateAreNotRepeated) {
  Json json = document_json(document_of(passing_row()));
  Json& row = json["results"][0];
  row.erase("limit_covers");
  row["limit"]["inside"] = {"0x1p+0", "0x1.8p+0"};
  EXPECT_EQ(row["rests_on"], "proved for all 100 inputs");
  EXPECT_EQ(assess(from_text(json_text(json)).audits.at(0)).rests_on,
            "no fault among all 100 inputs, but some have no limit; not a proof");
  row["over_limit"] = 2;
  row["hard"] = {{"cases", 9}, {"bits", 40}};
  EXPECT_EQ(assess(from_text(json_text(json)).audits.at(0)).rests_on,
            "2 faults among all 100 inputs");
}

TEST(Schema, ABadFieldIsRefusedByItsPlace) {
  const auto expect_refusal = [](const std::string& place, const Json& value,
                                 const std::string& words) {
    Json json = document_json(document_with_every_fault());
    json[Json::json_pointer(place)] = value;
    const std::string refusal = refusal_of(json_text(json));
    EXPECT_NE(refusal.find(words), std::string::npos) << refusal;
  };
  expect_refusal("/schema", 2, "has schema 2");
  expect_refusal("/kind", "sum", "of the kind 'sum'");
  expect_refusal("/results", 1, "results is not an array");
  expect_refusal("/results/0/inputs", nullptr, "results[0].inputs is missing");
  expect_refusal("/results/0/inputs", -1, "results[0].inputs is not a count");
  expect_refusal("/results/0/misrounded", 101, "within the number of inputs");
  expect_refusal("/results/0/max_ulp", "big", "max_ulp is not a number from 0 up");
  expect_refusal("/results/0/histogram", {1, 2}, "histogram is not ten counts");
  expect_refusal("/results/0/worst_input/0", "one", "worst_input[0] is not a hex float");
  expect_refusal("/results/0/wide_max_abs", "huge", "wide_max_abs is not a hex float");
  expect_refusal("/not_judged/0/fails", nullptr, "not_judged[0].fails is missing");
  expect_refusal("/environment/costs/0/warning", 1, "environment.costs[0].warning is not a string");
}

TEST(Schema, EveryTruncationIsRefused) {
  const std::string text = document_json(document_of(passing_row())).dump();
  for (std::size_t size = 0; size < text.size(); size += 7)
    EXPECT_THROW((void)from_text(text.substr(0, size)), Error) << size;
}

}  // namespace
}  // namespace fpmath::report
