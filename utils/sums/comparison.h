// Every method on the same terms: its error, its spread over orders and thread counts, its time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fpmath/utils/sums/methods.h"
#include "fpmath/utils/sums/spread.h"

namespace fpmath::inline sums {

/// Shuffling needs the terms in memory. This is the limit for each rank.
inline constexpr std::size_t max_compared_terms = std::size_t{1} << 30;

/// The shuffles take these thread counts in turn.
inline constexpr std::array shuffle_threads{1, 2, 3, 4, 6, 8, 12, 16};

struct Shuffles {
  int count = shuffle_threads.size();
  std::uint64_t seed = 1;
};

struct MethodComparison {
  SumMethod method = SumMethod::exact;
  bool on_gpu = false;
  /// These three are for the terms in their own order. The time is the best of three.
  double sum = 0;
  double ulp = 0;
  double seconds = 0;
  /// Over that order and the shuffles.
  SumSpread spread{};
};

template <Summable F>
struct SumComparison {
  SumResult<F> total;
  /// Each method on the CPU, and then those that run on the GPU, if the place has one.
  std::vector<MethodComparison> methods;
};

/// Makes one pass over `terms`. Each rank shuffles its own.
template <Summable F>
[[nodiscard]] SumComparison<F> compare_methods(const Terms<F>& terms, SumPlace<F> place,
                                               Shuffles shuffles);

}  // namespace fpmath::inline sums
