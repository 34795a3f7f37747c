#include "fpmath/utils/sums/comparison.h"

#include <algorithm>
#include <random>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline sums {
namespace {

template <Summable F>
std::vector<F> load(const Terms<F>& terms, Ranks* ranks) {
  std::vector<F> values;
  const auto read = [&] {
    terms([&](std::span<const F> batch) {
      if (values.size() + batch.size() > max_compared_terms) {
        throw Error("--compare holds the values in memory, and takes at most {} on each rank",
                    with_commas(max_compared_terms));
      }
      values.insert(values.end(), batch.begin(), batch.end());
    });
  };
  ranks ? on_every_rank(*ranks, read) : read();
  return values;
}

}  // namespace

template <Summable F>
SumComparison<F> compare_methods(const Terms<F>& terms, SumPlace<F> place, Shuffles shuffles) {
  std::vector<F> values = load(terms, place.ranks);
  const Terms<F> loaded = terms_in_memory<F>(values);
  const ExactSum exact = sum_exactly(loaded, {place.ranks, place.threads});

  std::vector<MethodComparison> rows;
  for (const bool on_gpu : {false, true}) {
    for (const SumMethod method : all_sum_methods) {
      if (!on_gpu || (place.gpu && runs_on_gpu(method))) rows.push_back({method, on_gpu});
    }
  }
  std::vector<std::vector<F>> results(rows.size());
  const auto run = [&](std::size_t row, int threads) {
    const SumPlace<F> here{place.ranks, threads, rows[row].on_gpu ? place.gpu : nullptr};
    results[row].push_back(sum_by(rows[row].method, loaded, here).sum);
  };

  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::array<double, 3> times{};
    for (double& seconds : times) seconds = seconds_of([&] { run(row, place.threads); });
    rows[row].seconds = std::ranges::min(times);
    rows[row].sum = results[row].front();
    rows[row].ulp = std::abs(signed_ulp_error(results[row].front(), exact));
  }
  std::mt19937_64 random(shuffles.seed);
  for (int i = 0; i < shuffles.count; ++i) {
    std::ranges::shuffle(values, random);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      run(row, shuffle_threads[i % shuffle_threads.size()]);
    }
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].spread = spread_of<F>(results[row], exact);
  }
  return {{exact.rounded<F>(), exact.count()}, rows};
}
template SumComparison<float> compare_methods(const Terms<float>&, SumPlace<float>, Shuffles);
template SumComparison<double> compare_methods(const Terms<double>&, SumPlace<double>, Shuffles);

}  // namespace fpmath::inline sums
