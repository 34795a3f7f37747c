// The ways to sum, from the plain loop to the exact sum.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "fpmath/math/exact_sum.h"
#include "fpmath/utils/jobs/ranks.h"
#include "fpmath/utils/sums/sum_device.h"
#include "fpmath/utils/sums/terms.h"

namespace fpmath::inline sums {

enum class SumMethod { serial, pairwise, kahan, threaded, atomic, fixed128, exact };

inline constexpr std::array all_sum_methods{
    SumMethod::serial, SumMethod::pairwise, SumMethod::kahan, SumMethod::threaded,
    SumMethod::atomic, SumMethod::fixed128, SumMethod::exact};

/// The name used on the command line and in reports.
[[nodiscard]] constexpr std::string_view name(SumMethod method) {
  constexpr std::array<std::string_view, all_sum_methods.size()> names{
      "serial", "pairwise", "kahan", "threaded", "atomic", "fixed128", "exact"};
  return names[static_cast<std::size_t>(method)];
}

[[nodiscard]] constexpr bool uses_threads(SumMethod method) {
  return method >= SumMethod::threaded;
}
[[nodiscard]] constexpr bool runs_on_gpu(SumMethod method) { return method >= SumMethod::atomic; }

/// Where a sum runs.
template <Summable F>
struct SumPlace {
  /// All of these make each call, and get the same result. If null, this process is alone.
  Ranks* ranks = nullptr;
  int threads = 1;
  /// If not null, it runs the methods that it has.
  SumDevice<F>* gpu = nullptr;
};

template <Summable F>
struct SumResult {
  F sum = 0;
  std::uint64_t count = 0;
};

/// The sum of all ranks' terms. fixed128 makes two passes, and the others one. The inexact methods
/// work in F, and add the ranks' results in rank order.
template <Summable F>
[[nodiscard]] SumResult<F> sum_by(SumMethod method, const Terms<F>& terms, SumPlace<F> place);

/// The exact method before its rounding.
template <Summable F>
[[nodiscard]] ExactSum sum_exactly(const Terms<F>& terms, SumPlace<F> place);

}  // namespace fpmath::inline sums
