#include "fpmath/utils/audit/search/edgy_numbers.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/oracle/types/dyadic_arithmetic.h"
#include "fpmath/utils/support/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/audit/search/edgy_numbers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline audit::HWY_NAMESPACE {

/// The compiler's own vectors, since Highway's have no product of 64 bits.
constexpr std::size_t lanes = HWY_LANES(std::uint64_t);
using Limbs [[gnu::vector_size(8 * lanes)]] = std::uint64_t;

/// Each lane makes one number of 128 bits, in a `high` and a `low` limb.
template <typename Element>
void fill_elements(Type type, const Stretch& side, std::uint64_t seed,
                   std::span<Element> elements) {
  constexpr std::uint64_t draws = sizeof(Element) > 8 ? 3 : 2;
  const std::uint64_t bits = bit_width(side.width());
  const UInt128 most = side.width();
  const UInt128 mask = bits == 0 ? 0 : ~UInt128{0} >> (128 - bits);
  const auto first = static_cast<UInt128>(side.first);
  // An offset beyond the side counts from its start again.
  const UInt128 wrapped = first - most - 1;
  const std::uint64_t flips = type.is_integer() ? 0 : ~0ULL;
  const UInt128 sign = UInt128{1} << (type.width() - 1);
  constexpr Limbs none{};

  Limbs state = none + seed;
  for (std::size_t k = 0; k < lanes; ++k) state[k] += k * draws * Random::step;
  for (std::size_t done = 0; done < elements.size(); done += lanes) {
    Limbs choice = state + Random::step;
    Limbs high = draws == 3 ? state + 2 * Random::step : none;
    Limbs low = state + draws * Random::step;
    Random::mix(choice);
    Random::mix(high);
    Random::mix(low);
    state += lanes * draws * Random::step;

    // Of `choice`, two bits say whether there is a run, one its kind, and eight its length.
    const Limbs length = (choice & 3) == 0 ? (choice >> 8 & 0xff) * bits >> 8 : none;
    const Limbs part = ~(~none << (length & 63));
    const Limbs low_run = length >= 64 ? ~none : part;
    const Limbs high_run = length >= 64 ? part : none;
    low = ((choice & 4) == 0 ? low | low_run : low & ~low_run) & lower_limb(mask);
    high = ((choice & 4) == 0 ? high | high_run : high & ~high_run) & upper_limb(mask);

    const auto is_beyond =
        (high > upper_limb(most)) | ((high == upper_limb(most)) & (low > lower_limb(most)));
    const Limbs added = is_beyond ? none + lower_limb(wrapped) : none + lower_limb(first);
    low += added;
    high += is_beyond ? none + upper_limb(wrapped) : none + upper_limb(first);
    high += low < added ? none + 1 : none;

    // As in `NumberLine::encoding`, a negative ordinal's bits are flipped, and it gets the sign.
    const Limbs turned = -(high >> 63) & flips;
    low = (low ^ turned) | (turned & lower_limb(sign));
    high = (high ^ turned) | (turned & upper_limb(sign));
    if (type == FormatId::x87) {
      // In memory, its leading bit stands between the exponent and the fraction.
      high = high << 1 | low >> 63;
      low = (high & 0x7fff) != 0 ? low | 1ULL << 63 : low << 1 >> 1;
    }
    std::array<Element, lanes> made;  // NOLINT(*-member-init)
    for (std::size_t k = 0; k < lanes; ++k)
      made[k] = static_cast<Element>(UInt128{high[k]} << 64 | low[k]);
    if (done + lanes <= elements.size()) {
      std::memcpy(&elements[done], made.data(), sizeof made);
    } else {
      std::copy_n(made.begin(), elements.size() - done, &elements[done]);
    }
  }
}

void fill_array(Type type, const Stretch& side, std::uint64_t seed, std::size_t count,
                void* array) {
  visit_size(type, [&]<typename Element>(Element) {
    fill_elements(type, side, seed, std::span(static_cast<Element*>(array), count));
  });
}

}  // namespace fpmath::inline audit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline audit {

HWY_EXPORT(fill_array);

void fill_edgy(Type type, const Stretch& side, std::uint64_t seed, std::size_t count, void* array) {
  HWY_DYNAMIC_DISPATCH(fill_array)(type, side, seed, count, array);
}

}  // namespace fpmath::inline audit
#endif
