// The table's entries for the operations that IEEE 754 defines exactly.
#include "fpmath/utils/oracle/functions/families.h"
#include "fpmath/utils/oracle/mpfr/exact_values.h"

namespace fpmath::inline oracle {
namespace {

namespace mp = exact_values;
using Table = std::vector<Function>;
using enum CRules;

constexpr SpecialCase rounds{{}, {.raises = Raises::if_changed}};
constexpr SpecialCase steps{{}, {.raises = Raises::at_the_ends}};
constexpr SpecialCase steps_quietly{{}, {.raises = Raises::nothing}};

/// Whether zero times infinity is invalid beside a quiet NaN is left open.
std::vector<SpecialCase> fused_cases() {
  constexpr Ruling open{.raises = Raises::maybe_invalid};
  return {{{zeros, infinities, nans}, open}, {{infinities, zeros, nans}, open}};
}

// clang-format off
void add_rounding(Table& table) {
  const auto add = [&](std::string name, std::optional<mpfr_rnd_t> direction, Quick quick,
                       CRules rules, unsigned devices) {
    table.push_back({.name = std::move(name), .value = mp::to_integer(direction),
                     .reads_rounding = !direction, .quick = quick, .rules = rules,
                     .devices = devices});
  };
  constexpr unsigned with_half = on_every_device | in_cuda_half;
  add("ceil", MPFR_RNDU, Quick::ceil, exact_without_inexact, with_half);
  add("floor", MPFR_RNDD, Quick::floor, exact_without_inexact, with_half);
  add("trunc", MPFR_RNDZ, Quick::trunc, exact_without_inexact, with_half);
  add("round", MPFR_RNDNA, Quick::round, exact_without_inexact, on_every_device);
  add("roundeven", MPFR_RNDN, Quick::roundeven, exact_without_inexact, 0);
  add("nearbyint", {}, Quick::rint, exact_without_inexact, in_cuda | in_hip);
  add("rint", {}, Quick::rint, exact, with_half);
  table.back().special_cases = {rounds};

  for (const auto& [start, prototype] : {std::pair{"l", "long(T)"}, {"ll", "long long(T)"}}) {
    table.push_back({.name = std::string(start) + "round", .value = mp::to_integer_type(MPFR_RNDNA),
                     .prototype = prototype, .quick = Quick::round_to_type,
                     .rules = exact_without_inexact, .special_cases{rounds}, .devices = in_cuda});
    table.push_back({.name = std::string(start) + "rint", .value = mp::to_integer_type({}),
                     .prototype = prototype, .reads_rounding = true,
                     .quick = Quick::rint_to_type, .rules = exact,
                     .special_cases{rounds}, .devices = in_cuda});
  }
  for (const std::string name : {"fromfp", "fromfpx", "ufromfp", "ufromfpx"}) {
    const bool is_unsigned = name.starts_with('u');
    const Raises raises = name.ends_with('x') ? Raises::if_changed : Raises::usual;
    table.push_back({.name = name, .value = mp::from_fp(is_unsigned),
                     .prototype = "T(T, int, unsigned)",
                     .older_prototype = is_unsigned ? "unsigned long(T, int, unsigned)"
                                                    : "long(T, int, unsigned)",
                     .integers{{0, 4}, {0, 130}},
                     .quick = is_unsigned ? Quick::unsigned_from_fp : Quick::from_fp,
                     .rules = name.ends_with('x') ? exact : exact_without_inexact,
                     .special_cases{{{nans}, {.raises = Raises::invalid}},
                                    {{}, {.either_zero = true, .raises = raises}}}});
  }
}

void add_exponents(Table& table) {
  add_call(table, {.name = "frexp", .prototype = "T(T, int*)", .rules = exact, .devices = on_every_device},
           {{"fraction", {.value = mp::frexp_fraction, .quick = Quick::frexp_fraction}},
            {"exponent", {.value = mp::frexp_exponent, .quick = Quick::frexp_exponent}}});
  add_call(table, {.name = "modf", .prototype = "T(T, T*)", .rules = exact, .devices = on_every_device},
           {{"fraction", {.value = mpfr_frac, .quick = Quick::fractional_part}},
            {"integer", {.value = mp::to_integer(MPFR_RNDZ), .quick = Quick::trunc}}});
  add_call(table, {.name = "remquo", .prototype = "T(T, T, int*)", .rules = exact, .devices = on_every_device},
           {{"remainder", {.value = mpfr_remainder, .quick = Quick::remainder}},
            {"quotient", {.value = mp::quotient(3), .match = Match::low_bits, .quick = Quick::quotient}}});
  table.insert(table.end(), {
    {.name = "ldexp", .value = mp::scale, .prototype = "T(T, int)", .quick = Quick::scale,
     .rules = exact, .devices = on_every_device},
    {.name = "scalbn", .value = mp::scale, .prototype = "T(T, int)", .quick = Quick::scale,
     .rules = exact, .devices = in_cuda | in_hip},
    {.name = "scalbln", .value = mp::scale, .prototype = "T(T, long)", .quick = Quick::scale,
     .rules = exact, .devices = in_cuda},
    {.name = "logb", .value = mp::logb, .quick = Quick::logb, .rules = exact,
     .special_cases{{{zeros}, {.errno_open = true}}}, .devices = on_every_device},
    {.name = "ilogb", .value = mp::logb, .prototype = "int(T)", .match = Match::exponent,
     .quick = Quick::logb, .rules = exact, .devices = on_every_device},
    {.name = "llogb", .value = mp::logb, .prototype = "long(T)", .match = Match::exponent,
     .quick = Quick::logb, .rules = exact},
    // From BSD.
    {.name = "scalb", .value = mp::scale, .prototype = "T(T, T)", .quick = Quick::scale,
     .rules = none},
    {.name = "significand", .value = mp::significand, .quick = Quick::significand, .rules = none},
    {.name = "drem", .value = mpfr_remainder, .quick = Quick::remainder, .rules = none},
  });
}

void add_choices(Table& table, bool larger, bool by_magnitude, Quick form, Quick of_numbers_form) {
  const std::string stem = larger ? "fmax" : "fmin";
  const std::string newer = stem + (by_magnitude ? "imum_mag" : "imum");
  const Function of_numbers{.name = newer + "_num", .value = mp::choose({larger, by_magnitude, true}),
                            .prototype = "T(T, T)", .ignores_signaling = true,
                            .quick = of_numbers_form, .rules = exact};
  table.push_back(of_numbers);
  table.push_back({.name = newer, .value = mp::choose({larger, by_magnitude, false}),
                   .prototype = "T(T, T)", .quick = form,
                   .rules = exact, .devices = by_magnitude ? 0U : in_cuda_half});
  Function& older = table.emplace_back(of_numbers);
  older.name = stem + (by_magnitude ? "mag" : "");
  older.ignores_signaling = false;
  older.special_cases = {{{plus_zero, minus_zero}, {.either_sign = true}},
                         {{minus_zero, plus_zero}, {.either_sign = true}}};
  older.devices = by_magnitude ? in_opencl : on_every_device | in_cuda_half;
}

void add_neighbours(Table& table) {
  table.insert(table.end(), {
    {.name = "nextafter", .value = mp::neighbour(0), .prototype = "T(T, T)",
     .quick = Quick::next_after, .rules = exact, .special_cases{steps}, .devices = on_every_device},
    {.name = "nexttoward", .value = mp::neighbour(0), .prototype = "T(T, long double)",
     .quick = Quick::next_toward, .rules = exact, .special_cases{steps}},
    {.name = "nextup", .value = mp::neighbour(1), .quick = Quick::next_up, .rules = exact,
     .special_cases{steps_quietly}},
    {.name = "nextdown", .value = mp::neighbour(-1), .quick = Quick::next_down, .rules = exact,
     .special_cases{steps_quietly}},
    {.name = "fdim", .value = mpfr_dim, .quick = Quick::fdim, .rules = exact, .devices = on_every_device},
  });
  add_choices(table, true, false, Quick::maximum, Quick::maximum_number);
  add_choices(table, false, false, Quick::minimum, Quick::minimum_number);
  add_choices(table, true, true, Quick::maximum_magnitude, Quick::maximum_magnitude_number);
  add_choices(table, false, true, Quick::minimum_magnitude, Quick::minimum_magnitude_number);
}

Encoding sign_of(const Call& x) { return layout_of(x.signature.arguments()[0].format()).sign_mask(); }

template <bool Signaling>
void add_set_payload(Table& table) {
  static constexpr auto nan = [](const Call& x) { return mp::nan_with_payload(x, Signaling); };
  const auto failure = [](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    return mpfr_set_si(y, nan(x) == 0 ? 1 : 0, mode);
  };
  const auto stored = [](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    return mpfr_set_d(y, nan(x) == 0 ? 0 : __builtin_nan(""), mode);
  };
  // Libraries differ on whether -0 is the payload 0.
  const std::vector<SpecialCase> open{{{minus_zero}, {.any_result = true}}};
  add_call(table, {.name = Signaling ? "setpayloadsig" : "setpayload", .prototype = "int(T*, T)", .rules = quiet},
           {{"failure", {.value = failure, .match = Match::truth,
                         .quick = Signaling ? Quick::is_no_signaling_payload : Quick::is_no_payload,
                         .special_cases = open}},
            {"nan", {.value = stored, .nan_result = nan,
                     .quick = Signaling ? Quick::nan_if_signaling_payload : Quick::nan_if_payload,
                     .special_cases = open}}});
}

void add_encodings(Table& table) {
  const auto add_test = [&](const char* name, Classes among, Quick form) {
    table.push_back({.name = name, .value = mp::is_among(among), .prototype = "int(T)",
                     .match = Match::truth, .quick = form, .rules = quiet});
  };
  add_test("isnan", nans, Quick::is_nan);
  table.back().devices = in_opencl;
  add_test("issignaling", signaling_nans, Quick::is_signaling);
  add_test("iscanonical", any_class, Quick::one);
  add_test("finite", zeros | nonzero_finite, Quick::is_finite);
  table.back().devices = in_opencl;
  table.insert(table.end(), {
    {.name = "fabs", .value = mpfr_abs,
     .nan_result = [](const Call& x) { return x.encodings[0] & ~sign_of(x); },
     .quick = Quick::fabs, .rules = quiet, .devices = on_every_device | in_cuda_half},
    {.name = "copysign", .value = mpfr_copysign,
     .nan_result = [](const Call& x) { return (x.encodings[0] & ~sign_of(x)) | (x.encodings[1] & sign_of(x)); },
     .quick = Quick::copysign, .rules = quiet, .devices = on_every_device},
    {.name = "totalorder", .value = mp::total_order(false), .prototype = "int(const T*, const T*)",
     .match = Match::truth, .quick = Quick::total_order, .rules = quiet},
    {.name = "totalordermag", .value = mp::total_order(true), .prototype = "int(const T*, const T*)",
     .match = Match::truth, .quick = Quick::total_order_magnitude, .rules = quiet},
    {.name = "getpayload", .value = mp::payload, .prototype = "T(const T*)", .quick = Quick::payload,
     .rules = quiet},
  });
  add_set_payload<false>(table);
  add_set_payload<true>(table);
  add_call(table, {.name = "canonicalize", .prototype = "int(T*, const T*)", .rules = exact},
           {{"failure", {.value = mp::is_among(no_class), .match = Match::truth, .quick = Quick::zero}},
            {"canonical", {.value = mpfr_set, .quick = Quick::first}}});
}

void add_arithmetic(Table& table) {
  table.insert(table.end(), {
    {.name = "fma", .value = mp::with_signed_zero(mpfr_fma), .prototype = "T(T, T, T)",
     .reads_rounding = true, .quick = Quick::fused_multiply_add, .rules = exact,
     .special_cases = fused_cases(),
     .devices = on_every_device | in_cuda_half},
    {.name = "add", .value = mp::with_signed_zero(mpfr_add), .prototype = "R(T, T)",
     .reads_rounding = true, .quick = Quick::add, .rules = exact},
    {.name = "sub", .value = mp::with_signed_zero(mpfr_sub), .prototype = "R(T, T)",
     .reads_rounding = true, .quick = Quick::subtract, .rules = exact},
    {.name = "mul", .value = mpfr_mul, .prototype = "R(T, T)", .quick = Quick::multiply, .rules = exact},
    {.name = "div", .value = mpfr_div, .prototype = "R(T, T)", .quick = Quick::divide, .rules = exact},
    {.name = "sqrt", .value = mpfr_sqrt, .prototype = "R(T)", .quick = Quick::sqrt, .core{0.5, 2}, .rules = exact},
    {.name = "fma", .value = mp::with_signed_zero(mpfr_fma), .prototype = "R(T, T, T)",
     .reads_rounding = true, .quick = Quick::fused_multiply_add, .rules = exact,
     .special_cases = fused_cases()},
  });
}
// clang-format on

}  // namespace

std::vector<Function> exact_functions() {
  Table table;
  for (const auto add :
       {add_rounding, add_exponents, add_neighbours, add_encodings, add_arithmetic}) {
    add(table);
  }
  return table;
}

}  // namespace fpmath::inline oracle
