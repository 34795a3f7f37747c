#include "fpmath/utils/verdict/error_sink.h"

#include <algorithm>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/verdict/binary32_comparer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/verdict/error_sink.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline verdict::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Of numbers `begin` to `end - 1`, of which `load(tag, i)` gives a vector from number i on. The
/// last vector overlaps the one before, which changes no extreme.
template <typename Tag, typename Load>
HWY_INLINE auto extremes_in_vectors(Tag tag, std::size_t begin, std::size_t end, const Load& load) {
  const std::size_t last = end - hn::Lanes(tag);
  auto least = load(tag, last);
  auto greatest = least;
  HWY_UNROLL(4)
  for (std::size_t i = begin; i < last; i += hn::Lanes(tag)) {
    const auto numbers = load(tag, i);
    least = hn::Min(least, numbers);
    greatest = hn::Max(greatest, numbers);
  }
  return Extremes<hn::TFromD<Tag>>{hn::GetLane(hn::MinOfLanes(tag, least)),
                                   hn::GetLane(hn::MaxOfLanes(tag, greatest))};
}

template <typename T, typename Load>
HWY_INLINE Extremes<T> extremes_by(std::size_t begin, std::size_t end, const Load& load) {
  const hn::CappedTag<T, 16> wide;
  if (end - begin >= hn::Lanes(wide)) return extremes_in_vectors(wide, begin, end, load);
  return extremes_in_vectors(hn::CappedTag<T, 1>(), begin, end, load);
}

template <typename T>
HWY_INLINE Extremes<T> extremes_of(const T* numbers, std::size_t begin, std::size_t end) {
  return extremes_by<T>(
      begin, end, [&](auto tag, std::size_t i) HWY_ATTR { return hn::LoadU(tag, numbers + i); });
}

Extremes<double> of_errors(const double* errors, std::size_t begin, std::size_t end) {
  return extremes_of(errors, begin, end);
}
Extremes<std::uint32_t> of_inputs32(const std::uint32_t* inputs, std::size_t begin,
                                    std::size_t end) {
  return extremes_of(inputs, begin, end);
}
Extremes<std::uint64_t> of_inputs64(const std::uint64_t* inputs, std::size_t begin,
                                    std::size_t end) {
  return extremes_of(inputs, begin, end);
}

/// binary32_comparer.h derives the excess of a result's magnitude. For a negative value, the signed
/// error is minus that.
Extremes<double> of_split(const SplitStandIns& piece, const float* results, std::size_t begin,
                          std::size_t end) {
  const auto [least, greatest] =
      extremes_by<std::int32_t>(begin, end, [&](auto tag, std::size_t i) HWY_ATTR {
        const hn::Rebind<float, decltype(tag)> floats;
        const auto base = hn::LoadU(tag, &piece.base[i]);
        const auto steps = hn::Sub(hn::BitCast(tag, hn::LoadU(floats, results + i)), base);
        const auto excess = hn::Sub(hn::ShiftLeft<24>(steps), hn::LoadU(tag, &piece.fraction[i]));
        const auto sign = hn::BroadcastSignBit(base);
        return hn::Sub(hn::Xor(excess, sign), sign);
      });
  return {least * 0x1p-24, greatest * 0x1p-24};
}

}  // namespace fpmath::inline verdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline verdict {

HWY_EXPORT(of_errors);
HWY_EXPORT(of_inputs32);
HWY_EXPORT(of_inputs64);
HWY_EXPORT(of_split);

namespace {

/// Calls `try_add(begin, end)` for the lanes, and for ever smaller parts where it refuses them.
template <typename TryAdd>
void add_in_parts(std::size_t begin, std::size_t end, const TryAdd& try_add) {
  constexpr std::size_t few = 8;
  if (begin == end || try_add(begin, end)) return;
  FPMATH_ASSERT(end - begin > 1);
  const std::size_t part = end - begin <= few ? 1 : (end - begin + 1) / 2;
  for (; begin < end; begin += part) add_in_parts(begin, std::min(begin + part, end), try_add);
}

template <typename TryAdd>
void add_all_but(std::span<const std::uint16_t> left, std::size_t count, const TryAdd& try_add) {
  std::size_t begin = 0;
  for (const std::uint16_t lane : left) {
    add_in_parts(begin, lane, try_add);
    begin = lane + 1;
  }
  add_in_parts(begin, count, try_add);
}

Input with_first(Input input, Encoding first) {
  input[0] = first;
  return input;
}

}  // namespace

void ErrorSink::add(const Input& first, const Verdict& verdict, std::uint64_t count) {
  if (verdict.undecided) return;
  const double error = signed_error(verdict);
  add_in_parts(0, count, [&](std::size_t begin, std::size_t end) {
    return try_add(with_first(first, first[0] + begin), first[0] + (end - 1), end - begin,
                   {error, error});
  });
}

template <typename Bits>
void ErrorSink::add_lanes(const Input& others, std::span<const Bits> inputs, const double* errors,
                          std::span<const std::uint16_t> left) {
  add_all_but(left, inputs.size(), [&](std::size_t begin, std::size_t end) {
    Extremes<Bits> ends{};
    if constexpr (sizeof(Bits) == 4) {
      ends = HWY_DYNAMIC_DISPATCH(of_inputs32)(inputs.data(), begin, end);
    } else {
      ends = HWY_DYNAMIC_DISPATCH(of_inputs64)(inputs.data(), begin, end);
    }
    return try_add(with_first(others, ends.least), ends.greatest, end - begin,
                   HWY_DYNAMIC_DISPATCH(of_errors)(errors, begin, end));
  });
}

template void ErrorSink::add_lanes(const Input&, std::span<const std::uint32_t>, const double*,
                                   std::span<const std::uint16_t>);
template void ErrorSink::add_lanes(const Input&, std::span<const std::uint64_t>, const double*,
                                   std::span<const std::uint16_t>);

void ErrorSink::add_split(const SplitStandIns& piece, const float* results,
                          std::span<const std::uint16_t> left) {
  add_all_but(left, piece.count, [&](std::size_t begin, std::size_t end) {
    return try_add({piece.first + begin}, piece.first + (end - 1), end - begin,
                   HWY_DYNAMIC_DISPATCH(of_split)(piece, results, begin, end));
  });
}

}  // namespace fpmath::inline verdict
#endif
