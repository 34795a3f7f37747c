// The one form in which cheap values reach the comparer, whatever proved them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/oracle/proof/local_polynomial.h"

namespace fpmath::inline verdict {

/// The most calls that are compared at a time. Their arrays fit in the first-level cache.
inline constexpr std::size_t stand_ins_at_once = 1024;

/// The type that holds every number of the format F exactly.
template <Format F>
using LaneOf = std::conditional_t<(FormatTraits<F>::width <= 32), float, double>;

/// A *stand-in* for the exact value at each of some inputs, which differ only in their first
/// argument and lie in one binade of it. Each is within `stand_in_tolerance` ULPs of the exact
/// value. Unless it is within `margin` of a multiple of half an ULP, it lies between the same two
/// such multiples, and so rounds as the exact value does in every mode.
///
/// For results that a float holds, a stand-in is `high`, and may be `no_stand_in`. For binary64 it
/// is (high + low) * 2^exponent, where `high` is that sum rounded to nearest.
template <typename Lane>
struct StandIns {
  using Bits = typename FormatTraits<Lane>::Bits;
  static constexpr bool are_pairs = std::is_same_v<Lane, double>;

  alignas(64) std::array<double, stand_ins_at_once> high;
  alignas(64) std::array<double, are_pairs ? stand_ins_at_once : 0> low;
  /// The encodings of the first arguments.
  alignas(64) std::array<Bits, stand_ins_at_once> inputs;
  std::uint32_t count = 0;
  int exponent = 0;
  /// In ULPs. It is 0 where the side of every stand-in has been proved.
  double margin = 0;
  /// Whether a stand-in beyond overflow is near the exact value, and not just some such number.
  bool tells_overflows = true;

  /// Sets `inputs` and `count`.
  void number_from(Bits first, std::uint32_t how_many);
  /// Sets the rest, from `inputs`, which are within the polynomial's reach.
  void evaluate(const LocalPolynomial& polynomial);
  /// Sets the rest, for consecutive `inputs` in a block that has stand-ins.
  void evaluate(const Block& block)
    requires(!are_pairs);

  /// Number `i`, if it is sure to round as the exact value does.
  template <Format F>
  [[nodiscard]] std::optional<Reference<F>> reference(std::size_t i) const;
};

template <typename Lane>
template <Format F>
std::optional<Reference<F>> StandIns<Lane>::reference(std::size_t i) const {
  Reference<F> exact;
  if constexpr (are_pairs) {
    const double sign = high[i] < 0 ? -1 : 1;
    exact = reference_of<F>({sign * high[i], sign * low[i]}, exponent, sign < 0);
  } else {
    exact = reference_of<F>(high[i]);
  }
  const bool decides = margin == 0 || __builtin_fabs(exact.offset) > margin;
  return decides ? std::optional(exact) : std::nullopt;
}

extern template struct StandIns<float>;
extern template struct StandIns<double>;

}  // namespace fpmath::inline verdict
