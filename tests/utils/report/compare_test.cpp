#include <gtest/gtest.h>

#include <cmath>

#include "fpmath/utils/report/compare/comparison.h"

namespace fpmath::report {
namespace {

template <typename Record>
Change change_of(const Record& before, const Record& after, const CompareOptions& options = {}) {
  const auto document = [](const Record& row) {
    Document file;
    if constexpr (std::same_as<Record, Accuracy>) {
      file.audits = {row};
    } else {
      file.kind = Kind::conform;
      file.conformance = {row};
    }
    return file;
  };
  return compare(document(before), document(after), options).results.at(0).change;
}

const CompareOptions overall{.pairs = {}, .overall = true};

/// A sweep of one binade, whose worst input is 1.5.
Accuracy sweep(std::uint64_t misrounded, double max_ulp, std::uint32_t fingerprint = 1) {
  Accuracy row;
  row.function = "sqrt";
  row.library = "lib";
  row.bounds = "[1, 2]";
  row.rounding = "nearest";
  row.method = "sweep";
  row.inputs = 1000;
  row.misrounded = misrounded;
  row.max_ulp = max_ulp;
  row.worst_input = {"0x1.8p+0"};
  row.binades = {{{"0x1p+0", "0x1p+1", max_ulp, row.worst_input},
                  1000,
                  misrounded,
                  Fingerprint{fingerprint, 0}}};
  return row;
}

TEST(CompareAudits, PassesFaultsThatStayOrGo) {
  EXPECT_EQ(change_of(sweep(8, 3), sweep(8, 3)), Change::same);
  EXPECT_EQ(change_of(sweep(8, 3), sweep(0, 0.5)), Change::better);
  EXPECT_EQ(change_of(sweep(8, 3), sweep(1, 3, 2)), Change::better);
  EXPECT_EQ(change_of(sweep(0, 0.4), sweep(0, 0.5)), Change::same);
}

TEST(CompareAudits, FailsAFigureThatGrows) {
  for (const CompareOptions& options : {CompareOptions{}, overall}) {
    EXPECT_EQ(change_of(sweep(8, 3), sweep(9, 2), options), Change::worse);
    EXPECT_EQ(change_of(sweep(8, 3), sweep(7, 4), options), Change::worse);
  }
}

TEST(CompareAudits, DoesNotTakeLowerFiguresForProof) {
  EXPECT_EQ(change_of(sweep(8, 3), sweep(4, 2, 2)), Change::suspect);
  EXPECT_EQ(change_of(sweep(8, 3), sweep(8, 3, 2)), Change::suspect);
  EXPECT_EQ(change_of(sweep(8, 3), sweep(4, 2, 2), overall), Change::better);
  Accuracy elsewhere = sweep(1, 2, 2);
  elsewhere.binades[0].worst_input = {"0x1.4p+0"};
  EXPECT_EQ(change_of(sweep(8, 3), elsewhere), Change::suspect);
  Accuracy totals_only = sweep(8, 3);
  totals_only.binades.clear();
  EXPECT_EQ(change_of(totals_only, sweep(8, 3)), Change::same);
  EXPECT_EQ(change_of(totals_only, sweep(4, 2)), Change::suspect);
}

TEST(CompareAudits, SeesTheErrorsBehindAMendedNaN) {
  Accuracy before = sweep(9, INFINITY);
  Accuracy after = sweep(8, 5000);
  before.histogram = {991, 0, 0, 0, 0, 0, 0, 0, 8, 1};
  after.histogram = {992, 0, 0, 0, 0, 0, 0, 0, 8, 0};
  before.mean_ulp = 1;
  after.mean_ulp = 40;
  EXPECT_EQ(change_of(before, after, overall), Change::worse);
  after.mean_ulp = 1;
  EXPECT_EQ(change_of(before, after, overall), Change::better);
}

TEST(CompareAudits, FailsWhatTheFiguresLeaveOut) {
  const Accuracy plain = sweep(8, 3);
  const auto with = [&](const auto& change) {
    Accuracy row = plain;
    change(row);
    return row;
  };
  const Accuracy flushing = with([](Accuracy& row) { row.load_effect = "sets denormals to ftz"; });
  EXPECT_EQ(change_of(plain, flushing, overall), Change::worse);
  EXPECT_EQ(change_of(flushing, plain), Change::same);
  EXPECT_EQ(change_of(plain, with([](Accuracy& row) { row.warning = "new"; })), Change::suspect);
  const Accuracy partial = with([](Accuracy& row) { row.partial = true; });
  EXPECT_EQ(change_of(plain, partial), Change::missing);
  EXPECT_EQ(change_of(partial, plain), Change::suspect);
  EXPECT_EQ(change_of(with([](Accuracy& row) { row.bounds.clear(); }),
                      with([](Accuracy& row) { row.excluded = "x > 1.5"; })),
            Change::missing);
}

Accuracy warned_of(std::vector<std::string> kinds, std::string text) {
  Accuracy row = sweep(0, 0.5);
  row.warning = std::move(text);
  row.warning_kinds = std::move(kinds);
  return row;
}

TEST(CompareAudits, SeesANewKindOfWarningBehindAnOldOne) {
  const Accuracy memory = warned_of({"static_memory"}, "writes to static memory");
  const Accuracy flushing = warned_of({"environment"}, "sqrt(1) sets ftz");
  const Accuracy two = warned_of({"static_memory", "signature"}, "writes; nonsense");
  EXPECT_EQ(change_of(memory, flushing), Change::suspect);
  EXPECT_EQ(change_of(memory, flushing, overall), Change::suspect);
  EXPECT_EQ(change_of(memory, two), Change::suspect);
  EXPECT_EQ(change_of(two, memory), Change::same);
  EXPECT_EQ(change_of(flushing, warned_of({"environment"}, "sqrt(2) sets ftz")), Change::same);
}

TEST(CompareAudits, SeesANewWarningBesideAnOldLoneCall) {
  Accuracy before = warned_of({"lone_call"}, "does not repeat");
  before.lone_call.emplace().ulp = 0.25;
  Accuracy after = before;
  EXPECT_EQ(change_of(before, after), Change::same);
  after.warning_kinds.emplace_back("environment");
  EXPECT_EQ(change_of(before, after), Change::suspect);
}

TEST(CompareAudits, KnowsAWarningWithoutAKindOnlyByItsWholeText) {
  const Accuracy older = warned_of({}, "writes to static memory");
  const Accuracy flushing = warned_of({"environment"}, "sqrt(1) sets ftz");
  EXPECT_EQ(change_of(older, older), Change::same);
  EXPECT_EQ(change_of(older, warned_of({"static_memory"}, older.warning)), Change::same);
  EXPECT_EQ(change_of(older, flushing), Change::suspect);
  EXPECT_EQ(change_of(flushing, older), Change::suspect);
}

Accuracy flagged(std::vector<SignalInterval> intervals) {
  Accuracy row = sweep(0, 0.5);
  WrongSignals& finding = row.flag_findings.emplace_back();
  finding.rule = "spurious-invalid";
  for (const SignalInterval& one : intervals) finding.count += one.count;
  finding.intervals = std::move(intervals);
  row.wrong_flags = finding.count;
  return row;
}

TEST(CompareFlags, KnowsAFindingByItsInputs) {
  const SignalInterval low{"1", "1.25", 5, "a"};
  const SignalInterval high{"1.75", "2", 3, "b"};
  EXPECT_EQ(change_of(flagged({low, high}), flagged({low, high})), Change::same);
  EXPECT_EQ(change_of(flagged({low, high}), flagged({high})), Change::better);
  EXPECT_EQ(change_of(flagged({low}), flagged({high})), Change::suspect);
  EXPECT_EQ(change_of(flagged({low}), flagged({{"1", "1.25", 5, "c"}})), Change::suspect);
  EXPECT_EQ(change_of(flagged({low}), flagged({{"1", "1.25", 4, "c"}})), Change::suspect);
  EXPECT_EQ(change_of(flagged({{"1", "1.25", 5}}), flagged({low})), Change::same);
  Accuracy strict = flagged({low, high});
  strict.strict = true;
  EXPECT_EQ(change_of(flagged({low}), strict), Change::worse);
}

/// Two with different seeds share their one fixed sample.
Accuracy search(std::uint64_t seed, const std::string& build, double max_ulp) {
  Accuracy row = sweep(8, max_ulp);
  row.method = "search";
  row.seed = seed;
  row.build_id = build;
  row.worst_input = row.binades[0].worst_input = {std::to_string(seed)};
  FixedSample& sample = row.fixed_samples.emplace_back();
  sample.inputs = 10;
  return row;
}

TEST(CompareSearches, FailsWhatOnlyTheNewBuildShows) {
  EXPECT_EQ(change_of(search(1, "a", 1), search(2, "b", 1.001)), Change::same);
  EXPECT_EQ(change_of(search(1, "a", 1), search(2, "b", 1.5)), Change::suspect);
  EXPECT_EQ(change_of(search(1, "a", 1), search(2, "a", 1.5)), Change::inconclusive);
  Accuracy below_the_maximum = search(1, "a", 100);
  below_the_maximum.binades[0].max_ulp = 1;
  EXPECT_EQ(change_of(below_the_maximum, search(2, "b", 50)), Change::suspect);
}

/// Breaks one rule at these inputs, in one mode.
Conformity broken_at(const std::vector<std::string>& inputs, const std::string& mode = "nearest") {
  Conformity row;
  row.function = "tanh";
  row.library = "lib";
  BrokenRule& finding = row.findings.emplace_back();
  finding.rule = "special-value";
  finding.required = true;
  finding.count = finding.edge_count = inputs.size();
  finding.input = {inputs.front()};
  finding.roundings = {mode};
  for (const std::string& x : inputs) {
    finding.cases.push_back({{x}, {mode}});
    finding.digest += x + mode;
  }
  return row;
}

TEST(CompareConformance, KnowsAFindingByItsInputs) {
  const Conformity before = broken_at({"1", "2", "3"});
  EXPECT_EQ(change_of(before, before), Change::same);
  EXPECT_EQ(change_of(before, broken_at({"1", "3"})), Change::better);
  EXPECT_EQ(change_of(before, broken_at({"1", "4"})), Change::worse);
  EXPECT_EQ(change_of(before, broken_at({"1", "2", "4"})), Change::worse);
  EXPECT_EQ(change_of(before, broken_at({"1"}, "up")), Change::worse);
}

TEST(CompareConformance, PassesOnlyTheSameFindingWhereItsInputsAreNotListed) {
  Conformity before = broken_at({"1", "2", "3"});
  before.findings[0].cases.clear();
  EXPECT_EQ(change_of(before, broken_at({"1", "2", "3"})), Change::same);
  EXPECT_EQ(change_of(before, broken_at({"1", "2", "4"})), Change::suspect);
  before.findings[0].digest.clear();
  EXPECT_EQ(change_of(before, broken_at({"1", "2", "3"})), Change::same);
  EXPECT_EQ(change_of(before, broken_at({"1", "2"})), Change::suspect);
}

}  // namespace
}  // namespace fpmath::report
