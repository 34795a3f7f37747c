// The values that stand in for MPFR's, against MPFR's: quick forms and wide models.
#include <cmath>
#include <set>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/oracle/functions/quick_values.h"
#include "fpmath/utils/oracle/proof/progression_series.h"
#include "fpmath/utils/oracle/proof/wide_model.h"
#include "fpmath/utils/oracle/types/dyadic_arithmetic.h"

namespace fpmath {
namespace {

/// Says whether `value`, within `margin` ULPs, claims to decide. If so, it must round as MPFR's
/// value does.
bool expect_as_mpfr(const Operation& operation, const Input& input, Rounding rounding,
                    const Dyadic& value, double margin = 0) {
  const Dyadic exact(exact_value(operation, input, 200, rounding));
  const auto where = [&] { return operation.label() + ' ' + operation.call(input); };
  if (operation.result_type().is_integer()) {
    EXPECT_TRUE(value == exact || (is_nan(value) && is_nan(exact))) << where();
    return true;
  }
  return visit_any_format(operation.result_type().format(), [&]<Format F>(F) {
    const Reference<F> fast = reference_of<F>(value);
    const Reference<F> plain = exact_reference<F>(operation, input, 200, rounding);
    EXPECT_TRUE(fast.kind == plain.kind && (is_nan(exact) || fast.negative == plain.negative))
        << where();
    if (fast.is_huge() && plain.is_huge()) return true;
    if (margin > 0 && std::abs(fast.offset) <= margin && fast.halves != 0) return false;
    EXPECT_TRUE(fast.exponent == plain.exponent && fast.whole_halves() == plain.whole_halves() &&
                (fast.offset == 0) == (plain.offset == 0))
        << where();
    const double distance = as_double(fast.halves - plain.halves) / 2 + fast.offset - plain.offset;
    EXPECT_LE(std::abs(distance), margin > 0 ? margin : stand_in_tolerance) << where();
    return true;
  });
}

/// Related arguments, special values and random ones.
std::vector<Input> inputs_for_quick_form(const Operation& operation) {
  std::vector<Input> inputs = aimed_inputs(operation, 600, 1);
  const std::array specials{0.0,  -0.0, 1.0,      -1.0,      0.5,
                            -2.5, 3.0,  HUGE_VAL, -HUGE_VAL, std::nan("")};
  Random random(2);
  for (int i = 0; i < 600; ++i) {
    Input& input = inputs.emplace_back();
    for (int k = 0; k < operation.arity(); ++k) {
      const NumberLine line(operation.argument_type(k));
      const Stretch all = domain_of(operation, k);
      input[k] = line.encoding(all.at(random.wide_up_to(all.width())));
      if (line.type().is_integer() || random.up_to(2) != 0) continue;
      const std::size_t choice = random.up_to(specials.size() + 1);
      // The rest are NaNs with a payload, quiet or not.
      input[k] = choice < specials.size() ? line.encoding(line.round(specials[choice]))
                                          : input[k] | line.info().infinity();
    }
  }
  return inputs;
}

TEST(QuickForms, RoundAsMpfrDoes) {
  std::size_t checked = 0;
  const auto check = [&](const Operation& operation, const std::vector<Input>& inputs) {
    for (std::size_t i = 0; i < inputs.size() && !HasFailure(); ++i) {
      const Input& input = inputs[i];
      const Rounding rounding = all_roundings[i % 4];
      std::array values{Dyadic::unknown(), Dyadic::unknown()};
      if (has_quick_values(operation)) {
        const Columns columns(operation.signature, {&input, 1});
        quick_values(operation, columns.batch().arguments, rounding, {values.data(), 1});
        EXPECT_TRUE(values[0].is_known()) << operation.call(input);
      }
      if (has_quick_doubles(operation)) {
        double value = 0;
        quick_doubles(operation.function->quick, quick_setting(operation, rounding),
                      std::array{decode(operation.format, input[0])},
                      decode(operation.format, input[1]), &value);
        if (value != no_stand_in) values[1] = value;
      }
      for (const Dyadic& value : values)
        checked += value.is_known() && expect_as_mpfr(operation, input, rounding, value) ? 1 : 0;
    }
  };
  for (const Operation& call : all_operations()) {
    if (call.outputs().back().function->quick == Quick::none) continue;
    const std::vector<Input> inputs = inputs_for_quick_form(call);
    for (const Operation& operation : call.outputs()) {
      if (operation.function->rules != CRules::none && operation.function->is_exact() &&
          !operation.function->series) {
        EXPECT_TRUE(has_quick_values(operation)) << operation.label();
      }
      check(operation, inputs);
      if (opencl_form(operation) != operation) check(opencl_form(operation), inputs);
      if (operation.older_form() != operation && !operation.function->series)
        check(operation.older_form(), inputs);
    }
  }
  EXPECT_GT(checked, 500'000U);
}

/// Long runs of equal bits make the rare carries and corrections of long arithmetic common.
Dyadic number_with_runs(Random& random) {
  UInt128 bits = random.up_to(1) == 0 ? random.wide_up_to(~UInt128{0}) : 0;
  for (std::uint64_t runs = random.up_to(3); runs > 0; --runs)
    bits ^= ~UInt128{0} >> (random.up_to(1) == 0 ? random.up_to(127) : 63 + random.up_to(2));
  if (random.up_to(2) == 0) bits = bits >> 64 << 64;
  static constexpr std::array spreads{1, 70, 300, 20'000};
  const int spread = spreads[random.up_to(3)];
  const int exponent = static_cast<int>(random.up_to(2L * spread)) - spread - 127;
  return Dyadic::of(random.up_to(1) == 0, bits | Dyadic::top_bit, exponent);
}

Real real_of(const Dyadic& x) {
  Real real(256, 0);
  for (const std::uint64_t limb :
       {upper_limb(x.high), lower_limb(x.high), upper_limb(x.low), lower_limb(x.low)}) {
    mpfr_mul_2ui(real.get(), real.get(), 64, MPFR_RNDN);
    mpfr_add_ui(real, real, limb, MPFR_RNDN);
  }
  mpfr_mul_2si(real.get(), real.get(), is_zero(x) ? 0 : x.binade - 255, MPFR_RNDN);
  mpfr_setsign(real.get(), real.get(), x.negative, MPFR_RNDN);
  return real;
}

TEST(DyadicNumbers, HaveTheLeadingBitsOfMpfrs) {
  Random random(6);
  for (int turn = 0; turn < 50'000 && !HasFailure(); ++turn) {
    const auto expect = [&](const char* name, const Dyadic& value, int bits, const auto& compute) {
      Real cut(bits);
      Real exact(bits);
      const Real whole = real_of(value);
      const bool has_more = mpfr_set(cut.get(), whole.get(), MPFR_RNDZ) != 0;
      EXPECT_TRUE((compute(exact) != 0) == has_more && mpfr_equal_p(cut, exact) != 0)
          << name << " in turn " << turn;
    };
    const Dyadic a = number_with_runs(random);
    const Dyadic b = number_with_runs(random);
    const Real x = real_of(a);
    const Real y = real_of(b);
    const Real size = real_of(with_sign(a, false));
    expect("sum", a + b, 254, [&](Real& z) { return mpfr_add(z, x, y, MPFR_RNDZ); });
    expect("product", a * b, 256, [&](Real& z) { return mpfr_mul(z, x, y, MPFR_RNDZ); });
    expect("quotient", a / b, 127, [&](Real& z) { return mpfr_div(z, x, y, MPFR_RNDZ); });
    expect("root", square_root(with_sign(a, false)), 127,
           [&](Real& z) { return mpfr_sqrt(z, size, MPFR_RNDZ); });
    expect("rest", modulo(a, with_sign(b, false)), 256,
           [&](Real& z) { return mpfr_fmod(z, size, y, MPFR_RNDZ); });
    expect("nearest", to_integer(a, Rounding::nearest), 256,
           [&](Real& z) { return mpfr_rint_roundeven(z, x, MPFR_RNDZ); });
    expect("floor", to_integer(a, Rounding::down), 256,
           [&](Real& z) { return mpfr_rint_floor(z, x, MPFR_RNDZ); });
  }
}

/// Checks the model's ends, its middle and some of the rest. Returns how many values decided.
int expect_model_as_mpfr(const Operation& operation, const ModelRequest& request,
                         const WideModel& model, Random& random) {
  const std::int64_t most = (std::int64_t{1} << model.reach()) - 1;
  const auto any = [&] { return static_cast<std::int64_t>(random.up_to(2 * most)) - most; };
  const std::array<std::int64_t, 5> numbers{-most, most, 0, any(), any()};
  std::array<Dyadic, numbers.size()> values;
  model.evaluate(numbers, values.data());
  int decided = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Input input = request.centre;
    input[request.argument] += static_cast<Encoding>(Int128{numbers[i]}) * request.stride;
    decided +=
        expect_as_mpfr(operation, input, Rounding::nearest, values[i], model.margin()) ? 1 : 0;
  }
  return decided;
}

TEST(WideModels, HoldForEveryFunctionAndArgument) {
  Random random(3);
  for (const Operation& call : all_operations()) {
    if (layout_of(call.format).width < 32) continue;
    for (const Operation& operation : call.outputs()) {
      for (int argument = 0; argument < operation.arity(); ++argument) {
        if (!WideModel::serves(operation, argument)) continue;
        int decided = 0;
        for (int turn = 0; turn < 60 && (turn < 5 || decided == 0) && !HasFailure(); ++turn) {
          const int precision = layout_of(operation.format).precision;
          const int reach = std::min(precision - 6, 62);
          ModelRequest request{.centre = {},
                               .argument = argument,
                               .stride = (UInt128{1} << (precision - 6 - reach)) - (reach == 62),
                               .reach = reach,
                               .least_reach = 1};
          request.stride = std::max<UInt128>(request.stride, 1);
          for (int k = 0; k < operation.arity(); ++k) {
            // These keep clear of the ends of a binade.
            const double size = std::ldexp(1.1 + 0x1.8p-65 * static_cast<double>(random.next()),
                                           static_cast<int>(random.up_to(10)) - 6);
            const NumberLine line(operation.argument_type(k));
            request.centre[k] = line.encoding(line.round(random.up_to(2) == 0 ? -size : size));
          }
          if (const auto model = WideModel::fit(operation, request))
            decided += expect_model_as_mpfr(operation, request, *model, random);
        }
        EXPECT_GT(decided, 0) << operation.label() << ", argument " << argument;
      }
    }
  }
}

TEST(WideModels, FollowHugeAnglesByAResonantStride) {
  Random random(4);
  for (const char* name :
       {"sin", "cosl", "tanf128", "sinf128", "tan", "j0", "j1l", "y0f128", "y1"}) {
    const Operation operation = find_operation(name);
    const NumberLine line(operation.format);
    int decided = 0;
    for (const double x : {0x1.7p40, -0x1.3p120, 0x1.5p121, -0x1.9p700, 0x1.bp1020}) {
      const Encoding centre =
          line.encoding(line.round(x) + static_cast<Ordinal>(random.up_to(999)));
      const UInt128 stride = 2 * resonant_stride(spacing_at(operation.type, centre), 1 << 26);
      const ModelRequest request{{centre}, 0, stride, 20, 1, turning_at(operation, centre)};
      if (const auto model = WideModel::fit(operation, request))
        decided += expect_model_as_mpfr(operation, request, *model, random);
    }
    EXPECT_GE(decided, 15) << name;
  }
}

TEST(WideModels, ProveTheSideOfValuesThatHugALine) {
  Random random(5);
  for (const auto& [name, x] : {std::pair{"sin", 0x1.8p-900},
                                {"tan", -0x1.8p-60},
                                {"j1", 0x1.8p-150},
                                {"cos", 0x1.8p-300},
                                {"expl", -0x1.8p-200},
                                {"atanhf128", 0x1.8p-90}}) {
    const Operation operation = find_operation(name);
    const NumberLine line(operation.format);
    const ModelRequest request{.centre = {line.encoding(line.round(x))},
                               .reach = 15,
                               .least_reach = 15,
                               .is_thorough = true};
    const auto model = WideModel::fit(operation, request);
    EXPECT_TRUE(model && model->margin() == 0 &&
                expect_model_as_mpfr(operation, request, *model, random) == 5)
        << name;
  }
}

}  // namespace
}  // namespace fpmath
