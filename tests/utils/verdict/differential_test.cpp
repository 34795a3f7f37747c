// The fast path against plain MPFR: every driver, format, mode and kind of limit, on every
// instruction set that this machine has.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <cmath>
#include <map>
#include <set>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/audit/search/box.h"
#include "fpmath/utils/audit/search/edgy_numbers.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath {
namespace {

/// Whether the result is beside a power of two, a subnormal number, or at the end of the range.
bool is_at_an_edge(Type type, Encoding result) {
  if (type.is_integer() || type.is_pair()) return true;
  const FormatLayout format = layout_of(type.format());
  const Encoding magnitude = result & (format.sign_mask() - 1);
  return magnitude <= format.min_normal() || (magnitude + 3) % format.min_normal() <= 6;
}

/// Gives correct results, but for half of those at an edge, which are a step or a few off. In one
/// run of 32 inputs out of eight, results anywhere are wrong in every way.
class EdgySubject {
 public:
  explicit EdgySubject(const Operation& operation)
      : operation_(operation), mpfr_(judge_for(operation)) {}

  void operator()(const Batch& batch) {
    const Rounding rounding = current_mode().rounding;
    const ScopedMode plain(Mode{});
    for (std::size_t i = 0; i < batch.count; ++i) {
      const Input input = input_at(operation_.signature, batch, i);
      const auto [entry, is_new] = known_.try_emplace(input);
      for (std::size_t k = 0; is_new && k < all_roundings.size(); ++k)
        entry->second.at(k) = result_for(input, all_roundings.at(k));
      operation_.result_type().store(entry->second.at(static_cast<std::size_t>(rounding)),
                                     batch.results.at(operation_.result_index()), i);
    }
  }

 private:
  Encoding result_for(const Input& input, Rounding rounding) {
    const Type type = operation_.result_type();
    const Encoding correct = mpfr_->correct(input, rounding);
    const auto seed = static_cast<std::uint64_t>(input[0] ^ input[1] << 7);
    const std::uint64_t noise = Random(seed).next();
    const Encoding sign = Encoding{1} << (type.width() - 1);
    const Encoding binade = type.is_integer() ? 8 : layout_of(type.format()).min_normal();
    // The small steps of a pair are those of its second number.
    const Encoding step = Encoding{1} << (type.is_pair() ? type.width() / 2 : 0);
    const std::array<Encoding, 12> wrong{
        correct + step,   correct - step,       correct - 5 * step, correct + 2 * step,
        correct + binade, correct - 2 * binade, correct ^ sign,     correct - (noise >> 57),
        correct & sign,   sign - binade,        noise >> 8,         correct + (noise >> 50)};
    const bool is_wild = seed / 32 % 8 == 3;
    if (noise % 2 == 0 || !(is_wild || is_at_an_edge(type, correct))) return correct;
    return wrong.at(noise / 2 % (is_wild ? wrong.size() : 4)) & (2 * sign - 1);
  }

  const Operation& operation_;
  std::shared_ptr<Judge> mpfr_;
  std::map<Input, std::array<Encoding, all_roundings.size()>> known_;
};

struct Place {
  const char* function;
  /// The first argument takes `count` values around this.
  double centre;
  /// The range of each later argument, if there are any.
  const char* second = nullptr;
  int count = 700;
  /// Which result is judged.
  int output = 0;
};

void PrintTo(const Place& place, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << place.function << " around " << place.centre;
}

std::vector<Limit> every_kind_of_limit(const Operation& operation, const Input& centre) {
  const Type result = operation.result_type();
  const double size =
      std::abs(result.approximate(judge_for(operation)->correct(centre, Rounding::up)));
  const double epsilon =
      result.is_integer() ? 1 / std::max(size, 1.0) : std::ldexp(1, 1 - result.precision());
  const double absolute = std::isfinite(size) ? size * epsilon * 1.25 : 1;
  Limit restricted{.max_ulp = 0.75, .restricted = true};
  restricted.pieces[0] = {.max_ulp = 0.75,
                          .low = operation.argument_type().approximate(centre[0]),
                          .high = infinite_error};
  restricted.pieces[1] = {.max_ulp = 2, .low = -infinite_error, .high = infinite_error};
  return {{},
          {.correctly_rounded = true},
          {.max_ulp = 0.5},
          {.max_ulp = 2.5},
          {.max_ulp = 1.3},
          {.max_ulp = 100},
          {.max_ulp = 0, .metric = Metric::steps},
          {.max_ulp = 4, .metric = Metric::steps},
          {.max_ulp = 1, .metric = Metric::opencl},
          {.metric = Metric::opencl},
          {.max_abs = absolute},
          {.max_ulp = 0.6, .max_rel = epsilon},
          {.max_ulp = 1, .metric = Metric::steps, .max_abs = 2 * absolute},
          restricted};
}

/// `drive` gives a tally for each mode.
template <typename Driver>
void expect_agreement(
    const Place& place, const Driver& drive,
    const std::vector<std::int64_t>& targets = hwy::SupportedAndGeneratedTargets()) {
  const Operation operation = find_operation(place.function).outputs().at(place.output);
  const CpuSubject subject(operation, {"test"}, EdgySubject(operation));
  const NumberLine line(operation.argument_type());
  const Ordinal centre = line.round(place.centre);
  const Stretch around{centre - place.count / 2, centre + place.count / 2};
  std::vector<Range> ranges{{"x", {overlap(around, line.all()).value_or(around)}}};
  Input middle{line.encoding(centre)};
  for (int k = 1; k < operation.arity(); ++k) {
    ranges.push_back(parse_range(operation, place.second, k));
    middle[k] = NumberLine(operation.argument_type(k)).encoding(ranges[k].stretches[0].first);
  }
  std::vector<Mode> modes = every_mode();
  std::erase_if(modes, [](Mode mode) {
    return mode.rounding != Rounding::down && mode.denormals != Denormals::ieee &&
           (mode.rounding != Rounding::nearest || mode.denormals != Denormals::ftz_daz);
  });

  int number = 0;
  for (const Limit& limit : every_kind_of_limit(operation, middle)) {
    if (operation.is_judged_by_distance() && limit.metric != Metric::exact) continue;
    const Trial trial{subject, modes, limit};
    const std::vector<Tally> plain = drive(trial, ranges, Oracle::mpfr);
    ASSERT_GT(plain.at(0).misrounded(), 0U);
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      const std::vector<Tally> fast = drive(trial, ranges, Oracle::certified);
      hwy::SetSupportedTargetsForTest(0);
      if (number == 0) {
        EXPECT_LT(fast.at(0).exact_calls, plain.at(0).exact_calls) << "no fast path";
      }
      for (std::size_t i = 0; i < modes.size(); ++i) {
        expect_same_verdicts(fast.at(i), plain.at(i),
                             fmt::format("limit {}, {}, {}, on {}", number, name(modes[i].rounding),
                                         name(modes[i].denormals), hwy::TargetName(target)));
      }
      if (testing::Test::HasFailure()) return;
    }
    ++number;
  }
}

std::vector<Tally> sweep(const Trial& trial, const std::vector<Range>& ranges, Oracle oracle) {
  const Audit audit = run_audit(trial, {.ranges = ranges, .oracle = oracle}, {});
  std::vector<Tally> tallies(audit.rows.size());
  std::ranges::transform(audit.rows, tallies.begin(), &Row::tally);
  tallies.at(0).exact_calls = audit.exact_calls;
  return tallies;
}

template <bool IsDense>
std::vector<Tally> search(const Trial& trial, const std::vector<Range>& ranges, Oracle oracle) {
  Box box{.sides = {},
          .seed = 8,
          .clusters = IsDense ? 2 : 3,
          .cluster_size = 301,
          .is_dense = IsDense};
  for (std::size_t k = 0; k < ranges.size(); ++k) box.sides.at(k) = ranges[k].stretches[0];
  std::vector<Tally> tallies = sample_box(trial, box, {.oracle = oracle});
  if (IsDense) {
    EXPECT_GT(tallies.at(0).inputs(), box.cluster_size);
  }
  return tallies;
}

class Sweeps : public testing::TestWithParam<Place> {};
class Searches : public testing::TestWithParam<Place> {};
// These two have no SIMD.
class ValueSweeps : public testing::TestWithParam<Place> {};
class DenseSearches : public testing::TestWithParam<Place> {};

TEST_P(Sweeps, AgreeWithMpfr) { expect_agreement(GetParam(), sweep); }
TEST_P(Searches, AgreeWithMpfr) { expect_agreement(GetParam(), search<false>); }
TEST_P(ValueSweeps, AgreeWithMpfr) {
  expect_agreement(GetParam(), sweep, {hwy::SupportedTargets()});
}
TEST_P(DenseSearches, AgreeWithMpfr) {
  expect_agreement(GetParam(), search<true>, {hwy::SupportedTargets()});
}

TEST(EdgyNumbers, KeepToTheirSideAndAreTheSameOnEveryInstructionSet) {
  Random random(9);
  constexpr std::size_t count = 203;
  for (const Type type : all_types()) {
    if (type.is_pair() || type.width() < 16) continue;
    const NumberLine line(type);
    for (int turn = 0; turn < 20; ++turn) {
      const Stretch all = line.finite();
      const Ordinal first = all.at(random.wide_up_to(all.width()));
      const Stretch rest{first, all.last};
      const Stretch side{first, rest.at(rest.width() >> random.up_to(type.width() - 1))};
      std::set<std::vector<UInt128>> arrays;
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        std::vector<UInt128> array(count);
        hwy::SetSupportedTargetsForTest(target);
        fill_edgy(type, side, turn, count, array.data());
        hwy::SetSupportedTargetsForTest(0);
        arrays.insert(array);
      }
      ASSERT_EQ(arrays.size(), 1U) << type.name();
      for (std::size_t i = 0; i < count; ++i)
        ASSERT_TRUE(side.contains(line.ordinal(type.load(arrays.begin()->data(), i))))
            << type.name();
    }
  }
}

constexpr double log_2 = 0.6931471805599453;

INSTANTIATE_TEST_SUITE_P(
    ByBlocks, Sweeps,
    testing::Values(Place{"expf", log_2, nullptr, 2200}, Place{"expf", -0x1p-26},
                    Place{"expf", -87.3365447}, Place{"expf", -103.972}, Place{"expf", 88.7228391},
                    Place{"sinf", -0x1p-126}, Place{"sinf", 0}, Place{"tanf", -1e9},
                    Place{"cbrtf", -8}, Place{"tanhf", 9.01}, Place{"expf16", -10, nullptr, 2000},
                    Place{"logbf16", 1}, Place{"binary32->e5m2:cbrt(x)", 76.765625},
                    Place{"binary32->e4m3:x*x", 21.54}, Place{"binary16->bfloat16:1/x", 0.25},
                    Place{"e5m2:x*3", 0, nullptr, 254}));

INSTANTIATE_TEST_SUITE_P(
    ByBlocksWithFixedArguments, Sweeps,
    testing::Values(Place{"powf", 0x1p-126, "2.4:2.4000003"}, Place{"powf", 0, "-0.3:-0.29999997"},
                    Place{"powf", 1.1348e16, "2.4:2.4000003"}, Place{"powf", 1e30, "2.4:2.4000003"},
                    Place{"powf", 2, "3:3"}, Place{"powf", -1, "2.5:2.5"},
                    Place{"powf", 1, "inf:inf"}, Place{"powf", 1, "0x1p-100:0x1p-100"},
                    Place{"powf", -1, "-inf:-inf"}, Place{"hypotf", -0x1p15, "1:1"},
                    Place{"atan2f", 0, "-1:-1"}, Place{"atan2f", 0x1p-126, "2:2"},
                    Place{"powf", -2, "3:3"}, Place{"pownf", -0x1p-63, "2:2"},
                    Place{"compoundnf", -1, "3:3"}, Place{"pownf16", 40, "3:4", 2000}));

INSTANTIATE_TEST_SUITE_P(ByQuickForms, Sweeps,
                         testing::Values(Place{"rintf", -0x1p23}, Place{"lrintf", 0x1p22},
                                         Place{"fabsf", 0},
                                         Place{"powf16", 255, "1.998:2.002", 200},
                                         Place{"powbf16", 1e-19, "2:2.1", 200},
                                         Place{"atan2f16", -0x1p-14, "4:4.01", 200},
                                         Place{"fdimbf16", 1, "1e-30:1.02e-30", 200},
                                         Place{"fminf16", 0, "-0x1p-24:0x1p-24", 200}));

INSTANTIATE_TEST_SUITE_P(
    ByLocalModels, Sweeps,
    testing::Values(Place{"exp", log_2, nullptr, 1200}, Place{"exp", 0x1.8p-56},
                    Place{"exp", -0x1.8p-54}, Place{"exp", -708.3964185322641},
                    Place{"exp", -744.44}, Place{"exp", 709.782712893384, nullptr, 1400},
                    Place{"log", 0.36787944117144233}, Place{"powf", 1.3348399, "2.4:2.4000003"},
                    Place{"pow", -2, "-3:-3"}, Place{"binary32->binary64:exp(x)", log_2},
                    Place{"binary32->binary64:sin(x)", -0x1p-20},
                    Place{"atan2", -1.5e-308, "0.7:0.7000000000000001"}));

INSTANTIATE_TEST_SUITE_P(
    ByWideModels, ValueSweeps,
    testing::Values(Place{"binary64->x87:exp(x)", log_2, nullptr, 2400}, Place{"expf128", -11360},
                    Place{"sinl", -0.5}, Place{"logf128", 0.3}, Place{"powf128", -1.7, "7:7"},
                    Place{"sin", -0x1.8p-40}, Place{"cexpf", 0.3, "-2", 700, 1},
                    Place{"powf", 2, "-126.004:-126", 0},
                    Place{"hypot", -0x1.000000000006p-34, "0x1p-2:0x1.00000000003p-2", 0}));

INSTANTIATE_TEST_SUITE_P(ByFlatValues, ValueSweeps,
                         testing::Values(Place{"expl", -0x1p-1000}, Place{"expl", 1e300},
                                         Place{"logf128", -3}, Place{"exp", -1e300},
                                         Place{"powf", 0.5, "1e-30:1.00005e-30", 2}));

INSTANTIATE_TEST_SUITE_P(ByQuickValues, ValueSweeps,
                         testing::Values(Place{"rint", -0x1p51}, Place{"lrintl", 0x1p62},
                                         Place{"fmaf", 0x1p-126, "0x1.8p-2"}, Place{"fabsf128", 0},
                                         Place{"ldexpf", 1.7, "-300:300", 2},
                                         Place{"fadd", 0x1p128, "-0x1p103"},
                                         Place{"fmodf16", 1000, "-0.03:-0.015", 0}));

INSTANTIATE_TEST_SUITE_P(ByValues, DenseSearches,
                         testing::Values(Place{"expl", log_2, nullptr, 1 << 30},
                                         Place{"sinf128", 0x1.8p30, nullptr, 1 << 30},
                                         Place{"cos", -0x1.8p200, nullptr, 1 << 30},
                                         Place{"cacos", 0.3, "0.5:2", 1 << 30, 1},
                                         Place{"jnf", -3, "1:2", 2},
                                         Place{"fma", -1, "1:1.001", 1 << 30},
                                         Place{"remquof", 1e10, "-3:3", 1 << 25, 1},
                                         Place{"fmaxl", 0, "-0x1p-16444:0", 6},
                                         Place{"scalbnf128", 3, "-17000:17000", 1 << 30}));

INSTANTIATE_TEST_SUITE_P(
    OfPairs, Sweeps,
    testing::Values(Place{"binary64->double-double:exp(x)", log_2, nullptr, 1200},
                    Place{"binary64->double-double:exp(x)", -0x1.8p-80},
                    Place{"binary64->double-double:exp(x)", -700},
                    Place{"binary64->double-double:x*y", -1.5, "3:3"},
                    Place{"binary32->float-float:log(x)", 0.3},
                    Place{"binary32->float-float:sin(x)", -0x1p-126},
                    Place{"binary32->float-float:exp(x)", 88.0297, nullptr, 1400}));

INSTANTIATE_TEST_SUITE_P(
    OfIntegers, Sweeps,
    testing::Values(Place{"int16:32768*sinpi(x/32768)", -16384},
                    Place{"int16:x*y/32768", 0, "8192:8193"},
                    Place{"uint8:x*1.01", 128, nullptr, 510}, Place{"uint32:sqrt(x)*65536", 0x1p31},
                    Place{"int64:x/3", -0x1p62},
                    Place{"binary32->int16:saturate(x)", 32767, nullptr, 4000},
                    Place{"binary32->int32:x", -0x1p22}, Place{"binary32->uint64:trunc(x)", 0x1p64},
                    Place{"binary32->uint8:x", -0.5}, Place{"int32->binary32:x", -0x1p24},
                    Place{"uint32->binary64:x", 0x1p31}, Place{"int16->binary32:x/32767", -16384}));

INSTANTIATE_TEST_SUITE_P(
    OfPairsAndIntegers, Searches,
    testing::Values(Place{"binary64->double-double:exp(x)", 0.003, nullptr, 1 << 30},
                    Place{"binary64->double-double:cos(x)", -0x1.8p-60, nullptr, 1 << 30},
                    Place{"binary64->float-float:log(x)", 3, nullptr, 1 << 30},
                    Place{"int32:x*y/2147483648", -1e9, "1000000:2000000", 1 << 20},
                    Place{"uint64:sqrt(x)*4294967296", 1e19, nullptr, 1 << 30}));

INSTANTIATE_TEST_SUITE_P(
    ByClusters, Searches,
    testing::Values(Place{"exp", log_2}, Place{"exp", 0x1.8p-56, nullptr, 1 << 30},
                    Place{"exp", -0x1.8p-54, nullptr, 1 << 30}, Place{"exp", -708.3964185322641},
                    Place{"exp", -744.44, nullptr, 1 << 30}, Place{"log", 0.36787944117144233},
                    Place{"sin", -0.5235987755982989}, Place{"powf", 1.3348399, "2.4:2.4000003"},
                    Place{"hypotf", 1e-39, "3e-39:4e-39", 1 << 16}));

}  // namespace
}  // namespace fpmath
