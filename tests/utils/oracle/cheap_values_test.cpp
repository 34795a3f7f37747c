// The values that stand in for MPFR's, against MPFR's: quick forms and wide models.
#include <cmath>
#include <set>

#include "fpmath/tests/utils/audit/subjects.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/oracle/functions/quick_values.h"
#include "fpmath/utils/oracle/proof/progression_series.h"
#include "fpmath/utils/oracle/proof/wide_model.h"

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
