#include "fpmath/utils/oracle/functions/quick_values.h"

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/quick_forms.h"
#include "fpmath/utils/oracle/types/dyadic_arithmetic.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline oracle {
namespace {

template <Quick Q>
using Form = std::integral_constant<Quick, Q>;

constexpr int far_exponent_bits = 20;
/// An exponent or a width beyond this acts as this does, in every format.
constexpr int far_exponent = 1 << far_exponent_bits;

/// `n` is whole.
int bounded_integer(const Dyadic& n) {
  const int size = is_zero(n) ? 0
                   : n.binade < far_exponent_bits
                       ? static_cast<int>(upper_limb(n.high) >> (63 - n.binade))
                       : far_exponent;
  return n.negative ? -size : size;
}

Dyadic scale(const Dyadic& x, const Dyadic& n) {
  if (is_infinite(n)) return x * (n.negative ? Dyadic() : n);
  return to_integer(n, Rounding::zero) == n ? scaled(x, bounded_integer(n)) : __builtin_nan("");
}

/// A sum that cancels is -0 when rounding down.
Dyadic sum_in_mode(const Dyadic& a, const Dyadic& b, Rounding rounding) {
  const Dyadic sum = a + b;
  const bool is_minus_zero = rounding == Rounding::down && is_zero(sum) && a.negative != b.negative;
  return with_sign(sum, sum.negative || is_minus_zero);
}

Dyadic from_fp(const Dyadic& x, const Dyadic& direction, const Dyadic& width, bool is_unsigned,
               const QuickSetting& setting) {
  // In the order of the values that glibc and LLVM libc give FP_INT_UPWARD and its kin.
  constexpr std::array roundings{Rounding::up, Rounding::down, Rounding::zero, Rounding::nearest};
  constexpr unsigned away_from_zero = 3;
  const auto chosen = static_cast<unsigned>(bounded_integer(direction));
  const Dyadic whole = chosen == away_from_zero
                           ? QuickCall(x, x, setting).value(Form<Quick::round>())
                           : to_integer(x, roundings[std::min(chosen, 3U)]);
  return QuickCall<Dyadic>::if_it_fits(
      whole, std::min(bounded_integer(width), setting.result_width), is_unsigned);
}

template <Quick Q>
Dyadic value_of(const Dyadic& x, const Dyadic& y, const Dyadic& z, const QuickSetting& setting) {
  switch (Q) {
    case Quick::scale: return scale(x, y);
    case Quick::add: return sum_in_mode(x, y, setting.rounding);
    case Quick::subtract: return sum_in_mode(x, -y, setting.rounding);
    case Quick::multiply: return x * y;
    case Quick::divide: return x / y;
    case Quick::fused_multiply_add: return sum_in_mode(x * y, z, setting.rounding);
    case Quick::from_fp: return from_fp(x, y, z, false, setting);
    case Quick::unsigned_from_fp: return from_fp(x, y, z, true, setting);
    case Quick::next_toward: return QuickCall(x, y, setting).value(Form<Quick::next_after>());
    default: return QuickCall(x, y, setting).value(Form<Q>());
  }
}

/// The values of one argument. A fixed argument, or another mode, finds them unpacked already.
class Column {
 public:
  void set(Type type, const void* array, std::size_t count) {
    const std::string_view bytes(static_cast<const char*>(array), count * type.bytes());
    if (type == type_ && bytes == bytes_) return;
    type_ = type;
    bytes_ = bytes;
    unpack(type, array, count, values_.data());
  }
  /// The compiler learns that its low bits are 0.
  [[nodiscard]] Dyadic operator[](std::size_t i) const {
    Dyadic x = values_[i];
    x.low = 0;
    return x;
  }

 private:
  Type type_;
  std::string bytes_;
  std::array<Dyadic, values_at_once> values_;
};

using Arguments = std::array<Column, 3>;

/// With the form known, most of the work folds away.
template <Quick Q>
[[gnu::flatten]] void values_of(const Arguments& arguments, const QuickSetting setting,
                                std::span<Dyadic> values) {
  const auto& [x, y, z] = arguments;
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = value_of<Q>(x[i], y[i], z[i], setting);
}

template <std::size_t... Forms>
constexpr auto loops_for(std::index_sequence<Forms...>) {
  return std::array{&values_of<static_cast<Quick>(Forms)>...};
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
  return form != Quick::none && (form <= Quick::last_exact || form >= Quick::next_toward) &&
         !operation.is_judged_by_distance() && operation.result_type().width() >= 16 &&
         (!is_cut || operation.result_type().precision() <= 64);
}

void quick_values(const Operation& operation, const ArgumentColumns& arguments, Rounding rounding,
                  std::span<Dyadic> values) {
  FPMATH_ASSERT(values.size() <= values_at_once && operation.arity() <= 3);
  static constexpr auto loops =
      loops_for(std::make_index_sequence<static_cast<std::size_t>(Quick::last) + 1>());
  thread_local Arguments numbers;
  for (int k = 0; k < operation.arity(); ++k)
    numbers[k].set(operation.argument_type(k), arguments[k], values.size());
  loops[static_cast<std::size_t>(operation.function->quick)](
      numbers, quick_setting(operation, rounding), values);
}

}  // namespace fpmath::inline oracle
