#include "fpmath/utils/verdict/integer_match.h"

#include "fpmath/math/fp/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/verdict/integer_match.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline verdict::HWY_NAMESPACE {

template <typename Whole>
HWY_INLINE bool all_match(Match match, const Whole* results, std::span<const double> values) {
  std::uint64_t doubts = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    doubts |= is_plainly_right(match, results[i], values[i]) ? 0 : 1;
  return doubts == 0;
}

bool all_match_in(Match match, int width, const void* results, std::span<const double> values) {
  return width == 32 ? all_match(match, static_cast<const std::int32_t*>(results), values)
                     : all_match(match, static_cast<const std::int64_t*>(results), values);
}

}  // namespace fpmath::inline verdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline verdict {

HWY_EXPORT(all_match_in);

bool are_plainly_right(Match match, Type type, const void* results,
                       std::span<const double> values) {
  return !type.is_unsigned() && type.width() >= 32 &&
         HWY_DYNAMIC_DISPATCH(all_match_in)(match, type.width(), results, values);
}

}  // namespace fpmath::inline verdict
#endif
