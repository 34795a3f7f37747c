#include <cerrno>
#include <cfenv>
#include <cmath>

#include "fpmath/math/expf.h"
#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/conform/policy.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/subject/native/shared_object.h"

namespace fpmath {
namespace {

/// The system's function, with a flag turned over or errno changed at one input in 61.
std::unique_ptr<Subject> with_stray_signals(const std::string& name) {
  static const SharedObject libm("libm.so.6");
  const Operation operation = find_operation(name);
  const BatchFunction real = kernel_for(operation.signature, libm.find(name));
  const BatchFunction faulty = [=](const Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      real(part_of(operation.signature, batch, i, 1));
      const Input input = input_at(operation.signature, batch, i);
      const auto mixed = static_cast<std::uint32_t>(input[0] + input[1]);
      if (mixed % 61 != 0) continue;
      const std::size_t choice = mixed / 61 % 8;
      if (choice >= every_flag.size()) {
        errno = std::array{0, EDOM, ERANGE}.at(choice - every_flag.size());
      } else if (std::fetestexcept(every_flag[choice]) != 0) {
        std::feclearexcept(every_flag[choice]);
      } else {
        std::feraiseexcept(every_flag[choice]);
      }
    }
  };
  return std::make_unique<CpuSubject>(operation, SubjectInfo{"test"}, faulty);
}

using RuleCounts = std::map<std::string, std::uint64_t>;

RuleCounts counts_of(const Row& row) {
  RuleCounts counts;
  for (const auto& broken : row.flags.value_or(FlagReport{}).rules)
    counts[broken.rule.name()] = broken.all.count;
  return counts;
}

/// What `conform`'s policy says of one lone call at a time, with plain MPFR.
RuleCounts counts_by_policy(const Subject& subject, const std::vector<Input>& inputs,
                            Rounding rounding, bool strict) {
  Policy policy(subject.operation(), false);
  RuleCounts counts;
  for (const Input& input : inputs) {
    for (const Departure& one :
         policy.departures(input, rounding, subject.observe(input, {rounding}))) {
      if (one.topic == Departure::Topic::other || !(strict || one.required)) continue;
      ++counts[one.rule == "signaling-nan" ? "missing-invalid" : one.rule];
    }
  }
  return counts;
}

TEST(Flags, AreJudgedAsConformJudgesThem) {
  constexpr std::uint32_t half = 4100;
  const std::vector<std::pair<std::string, float>> centres{{"expf", 0x1.62e43p6F},
                                                           {"expf", -0x1.5d58ap6F},
                                                           {"expf", -110},
                                                           {"expf", INFINITY},
                                                           {"logf", 0},
                                                           {"logf", 1},
                                                           {"sinf", 0x1p-126F},
                                                           {"sqrtf", 4},
                                                           {"exp2f", -140},
                                                           {"rintf", 0x1p23F},
                                                           {"ceilf", -1},
                                                           {"lroundf", 0x1p63F},
                                                           {"sincosf", INFINITY},
                                                           {"frexpf", 0},
                                                           {"fabsf", INFINITY}};
  for (std::size_t i = 0; i < centres.size(); ++i) {
    const auto subject = with_stray_signals(centres[i].first);
    const NumberLine line(FormatId::binary32);
    const Ordinal centre = line.round(centres[i].second);
    std::vector<Input> inputs;
    for (Ordinal x = centre - half; x <= centre + half; ++x) inputs.push_back({line.encoding(x)});
    for (const bool strict : {false, true}) {
      const Rounding rounding = all_roundings[(i + (strict ? 1 : 0)) % 4];
      const Audit audit = run_audit({*subject, {{rounding}}, {}},
                                    {.ranges = {{"some", {{centre - half, centre + half}}}},
                                     .flags = {true, strict, ErrnoPolicy::required}},
                                    {});
      const RuleCounts counts = counts_of(audit.rows.at(0));
      EXPECT_EQ(counts, counts_by_policy(*subject, inputs, rounding, strict))
          << centres[i].first << " near " << centres[i].second << (strict ? ", strict" : "");
      EXPECT_FALSE(counts.empty());
      EXPECT_TRUE(std::ranges::none_of(audit.rows, &Row::partial));
    }
  }
}

TEST(Flags, AreJudgedForEverySignatureInAList) {
  for (const std::string name : {"pow", "fmaf", "ldexpl", "remquo", "cexpf", "fdiv"}) {
    const auto subject = with_stray_signals(name);
    const std::vector<Input> inputs = edge_cases(subject->operation());
    const Audit audit = run_audit(
        {*subject, {{}}, {}},
        {.list = inputs, .list_only = true, .flags = {true, true, ErrnoPolicy::required}}, {});
    EXPECT_EQ(counts_of(audit.rows.at(0)),
              counts_by_policy(*subject, inputs, Rounding::nearest, true))
        << name;
  }
}

TEST(Flags, AreNotLostIfALoneCallDoesNotRepeatThem) {
  bool raised = false;
  const auto subject = subject_of<float>("expf", [&](float x) {
    if (x == 1.1F && !std::exchange(raised, true)) std::feraiseexcept(FE_INVALID);
    return fpmath::expf(x);
  });
  const Audit audit = run_audit(
      {*subject, {{}}, {.max_ulp = 1}},
      {.ranges = {parse_range(subject->operation(), "1:1.11")}, .flags = {.judged = true}}, {});
  EXPECT_EQ(counts_of(audit.rows.at(0)), (RuleCounts{{"spurious-invalid", 1}}));
  EXPECT_EQ(audit.rows.at(0).flags.value_or(FlagReport{}).wrong_flags, 1);
}

}  // namespace
}  // namespace fpmath
