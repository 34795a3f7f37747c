#include "fpmath/utils/oracle/functions/quick_doubles.h"

#include <array>
#include <utility>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/quick_forms.h"
#include "fpmath/utils/oracle/functions/quick_pairs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/oracle/functions/quick_doubles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline oracle::HWY_NAMESPACE {

/// With the form known, the compiler makes SIMD of most.
template <Quick Form>
void loop_of(const QuickSetting setting, std::span<const double> x, const double y,
             double* HWY_RESTRICT values) {
  const std::size_t count = x.size();
  for (std::size_t i = 0; i < count; ++i)
    values[i] = QuickCall(x[i], y, setting).value(std::integral_constant<Quick, Form>());
}

template <std::size_t... Forms>
constexpr auto loops_of(std::index_sequence<Forms...>) {
  return std::array{&loop_of<static_cast<Quick>(Forms)>...};
}

void run_loop(Quick form, const QuickSetting& setting, std::span<const double> x, double y,
              double* values) {
  static constexpr auto loops =
      loops_of(std::make_index_sequence<static_cast<std::size_t>(Quick::last_exact) + 1>());
  loops[static_cast<std::size_t>(form)](setting, x, y, values);
}

}  // namespace fpmath::inline oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline oracle {

HWY_EXPORT(run_loop);

bool has_quick_doubles(const Operation& operation) {
  return is_in_doubles(operation.function->quick) && operation.argument_type().width() <= 32;
}

void quick_doubles(Quick form, const QuickSetting& setting, std::span<const double> x, double y,
                   double* values) {
  if (form > Quick::last_exact) return quick_pairs(form, setting.precision, x, y, values);
  HWY_DYNAMIC_DISPATCH(run_loop)(form, setting, x, y, values);
}

}  // namespace fpmath::inline oracle
#endif
