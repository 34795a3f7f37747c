// How the terms of a sum reach a method: in batches, on each rank.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <span>

#include "fpmath/math/sum_terms.h"
#include "fpmath/utils/jobs/ranks.h"

namespace fpmath::inline sums {

inline constexpr std::size_t sum_batch_size = std::size_t{1} << 18;

template <Summable F>
using BatchVisitor = std::function<void(std::span<const F>)>;

/// One pass over this rank's terms. Every batch but the last has `sum_batch_size` of them.
template <Summable F>
using Terms = std::function<void(const BatchVisitor<F>&)>;

/// `values` must outlive the result.
template <Summable F>
[[nodiscard]] Terms<F> terms_in_memory(std::span<const F> values) {
  return [values](const BatchVisitor<F>& visit) {
    for (std::size_t i = 0; i < values.size(); i += sum_batch_size) {
      visit(values.subspan(i, std::min(sum_batch_size, values.size() - i)));
    }
  };
}

/// The job has failed, and rank 0 says why. The rank that catches this ends quietly.
struct ReportedByRankZero : std::exception {};

/// `Ranks::all_succeed`, throwing on every rank if it failed on any.
inline void on_every_rank(Ranks& ranks, const std::function<void()>& work) {
  if (!ranks.all_succeed(work)) throw ReportedByRankZero();
}

}  // namespace fpmath::inline sums
