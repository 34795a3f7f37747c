#include "fpmath/utils/oracle/functions/quick_values.h"

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/quick_forms.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline oracle {
namespace {

/// An exponent or a width beyond this acts as this does, in every format.
constexpr int far_exponent = 1 << 20;

/// `n` is whole.
int bounded_integer(const Dyadic& n) {
  const int size = is_smaller(n, far_exponent) ? static_cast<int>(integer_of(n)) : far_exponent;
  return n.negative ? -std::abs(size) : size;
}

Dyadic scale(const Dyadic& x, const Dyadic& n) {
  if (is_infinite(n)) return x * (n.negative ? Dyadic() : n);
  return to_integer(n, Rounding::zero) == n ? scaled(x, bounded_integer(n)) : __builtin_nan("");
}

/// A sum that cancels is -0 when rounding down.
Dyadic sum_in_mode(const Dyadic& a, const Dyadic& b, Rounding rounding) {
  return rounding == Rounding::down ? -(-a - b) : a + b;
}

Dyadic from_fp(const Dyadic& x, const Dyadic& direction, const Dyadic& width, bool is_unsigned,
               const QuickSetting& setting) {
  // In the order of the values that glibc and LLVM libc give FP_INT_UPWARD and its kin.
  constexpr std::array forms{Quick::ceil, Quick::floor, Quick::trunc, Quick::round,
                             Quick::roundeven};
  const auto chosen = std::min(static_cast<unsigned>(bounded_integer(direction)), 4U);
  return QuickCall<Dyadic>::if_it_fits(QuickCall(x, x, setting).value(forms[chosen]),
                                       std::min(bounded_integer(width), setting.result_width),
                                       is_unsigned);
}

Dyadic value_of(Quick form, const Dyadic& x, const Dyadic& y, const Dyadic& z,
                const QuickSetting& setting) {
  switch (form) {
    case Quick::scale: return scale(x, y);
    case Quick::add: return sum_in_mode(x, y, setting.rounding);
    case Quick::subtract: return sum_in_mode(x, -y, setting.rounding);
    case Quick::multiply: return x * y;
    case Quick::divide: return x / y;
    case Quick::fused_multiply_add: return sum_in_mode(x * y, z, setting.rounding);
    case Quick::from_fp: return from_fp(x, y, z, false, setting);
    case Quick::unsigned_from_fp: return from_fp(x, y, z, true, setting);
    case Quick::next_toward: form = Quick::next_after; [[fallthrough]];
    default: return QuickCall(x, y, setting).value(form);
  }
}

}  // namespace

QuickSetting quick_setting(const Operation& operation, Rounding rounding) {
  const FormatLayout layout = layout_of(operation.argument_type().format());
  const Type result = operation.result_type();
  return {rounding, layout.precision, layout.emin,
          result.is_integer() ? result.width() : far_exponent};
}

bool has_quick_values(const Operation& operation) {
  const Quick form = operation.function->quick;
  // A quotient or root has too few bits for binary128.
  const bool is_cut = form == Quick::divide || form == Quick::sqrt;
  return form != Quick::none && (form <= Quick::last_in_doubles || form >= Quick::next_toward) &&
         !operation.is_judged_by_distance() && operation.result_type().width() >= 16 &&
         (!is_cut || operation.result_type().precision() <= 64);
}

[[gnu::flatten]] void quick_values(const Operation& operation, const ArgumentColumns& arguments,
                                   Rounding rounding, std::span<Dyadic> values) {
  FPMATH_ASSERT(values.size() <= values_at_once && operation.arity() <= 3);
  thread_local std::array<std::array<Dyadic, values_at_once>, 3> numbers;
  auto& [x, y, z] = numbers;
  for (int k = 0; k < operation.arity(); ++k)
    unpack(operation.argument_type(k), arguments[k], values.size(), numbers[k].data());
  const QuickSetting setting = quick_setting(operation, rounding);
  const Quick form = operation.function->quick;
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = value_of(form, x[i], y[i], z[i], setting);
}

}  // namespace fpmath::inline oracle
