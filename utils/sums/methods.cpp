#include "fpmath/utils/sums/methods.h"

#include <atomic>
#include <numeric>
#include <vector>

#include "fpmath/utils/support/packing.h"

#ifdef FPMATH_HAVE_MPI
#include "fpmath/math/sum_mpi.h"
#endif

namespace fpmath::inline sums {
namespace {

template <Summable F>
class CpuDevice final : public SumDevice<F> {
 public:
  explicit CpuDevice(int threads) : threads_(threads) {}

  void add(ExactSum& sum, std::span<const F> values) override { sum.add(values, threads_); }
  int largest_exponent(std::span<const F> values) override {
    return fpmath::largest_exponent(values, threads_);
  }
  void add(Fixed128Sum& sum, std::span<const F> values) override { sum.add(values, threads_); }
  void add_atomically(F& sum, std::span<const F> values) override {
    const std::atomic_ref cell(sum);
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (const F x : values) cell.fetch_add(x, std::memory_order_relaxed);
  }

 private:
  int threads_;
};

template <Summable F>
F serial_sum(std::span<const F> values, F start = 0) {
  return std::accumulate(values.begin(), values.end(), start);
}

/// A balanced tree over runs of 32 terms, built as they arrive.
template <Summable F>
class PairwiseSum {
 public:
  void add(std::span<const F> values) {
    constexpr std::size_t leaf = 32;
    for (std::size_t i = 0; i < values.size(); i += leaf) {
      F sum = serial_sum(values.subspan(i, std::min(leaf, values.size() - i)));
      for (std::uint64_t carries = leaves_++; carries % 2 != 0; carries /= 2) {
        sum += subtrees_.back();
        subtrees_.pop_back();
      }
      subtrees_.push_back(sum);
    }
  }
  [[nodiscard]] F total() const {
    return std::accumulate(subtrees_.rbegin(), subtrees_.rend(), F{0});
  }

 private:
  std::vector<F> subtrees_;
  std::uint64_t leaves_ = 0;
};

template <Summable F>
struct KahanSum {
  void add(std::span<const F> values) {
    KahanSum now = *this;
    for (const F x : values) {
      const F term = x - now.excess;
      const F next = now.total + term;
      now = {next, (next - now.total) - term};
    }
    *this = now;
  }

  F total = 0;
  F excess = 0;
};

/// What an OpenMP reduction does, with the threads' sums added in a fixed order.
template <Summable F>
F threaded_sum(std::span<const F> values, F start, int threads) {
  std::vector<F> parts(threads);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int i = 0; i < threads; ++i) {
    const std::size_t first = values.size() * i / threads;
    parts[i] = serial_sum(values.subspan(first, values.size() * (i + 1) / threads - first));
  }
  return serial_sum<F>(parts, start);
}

/// Runs the passes of one sum, and joins the ranks' results.
template <Summable F>
class Summation {
 public:
  Summation(const Terms<F>& terms, SumPlace<F> place)
      : terms_(terms), place_(place), cpu_(place.threads) {}

  ExactSum exact() {
    ExactSum sum;
    pass([&](auto batch) { device().add(sum, batch); });
#ifdef FPMATH_HAVE_MPI
    if (has_peers()) sum = all_reduce(sum, MPI_COMM_WORLD);
#endif
    return sum;
  }

  Fixed128Sum fixed128() {
    int exponent = Fixed128Sum::min_exponent;
    pass([&](auto batch) { exponent = std::max(exponent, device().largest_exponent(batch)); });
#ifdef FPMATH_HAVE_MPI
    if (has_peers()) exponent = all_reduce_exponent(exponent, MPI_COMM_WORLD);
#endif
    Fixed128Sum sum(exponent);
    pass([&](auto batch) { device().add(sum, batch); });
#ifdef FPMATH_HAVE_MPI
    if (has_peers()) sum = all_reduce(sum, MPI_COMM_WORLD);
#endif
    return sum;
  }

  SumResult<F> inexact(SumMethod method) {
    SumResult<F> own;
    PairwiseSum<F> pairwise;
    KahanSum<F> kahan;
    pass([&](std::span<const F> batch) {
      own.count += batch.size();
      switch (method) {
        case SumMethod::serial: own.sum = serial_sum(batch, own.sum); break;
        case SumMethod::pairwise:
          pairwise.add(batch);
          own.sum = pairwise.total();
          break;
        case SumMethod::kahan:
          kahan.add(batch);
          own.sum = kahan.total;
          break;
        case SumMethod::threaded: own.sum = threaded_sum(batch, own.sum, place_.threads); break;
        default: device().add_atomically(own.sum, batch);
      }
    });
    if (!has_peers()) return own;
    SumResult<F> all;
    for (const std::string& bytes : place_.ranks->all_gather(packed(own))) {
      own = unpacked<SumResult<F>>(bytes);
      all = {all.sum + own.sum, all.count + own.count};
    }
    return all;
  }

 private:
  [[nodiscard]] bool has_peers() const { return place_.ranks && place_.ranks->size() > 1; }
  SumDevice<F>& device() { return place_.gpu ? *place_.gpu : cpu_; }

  void pass(const BatchVisitor<F>& visit) {
    if (!has_peers()) return terms_(visit);
    on_every_rank(*place_.ranks, [&] { terms_(visit); });
  }

  const Terms<F>& terms_;
  SumPlace<F> place_;
  CpuDevice<F> cpu_;
};

}  // namespace

template <Summable F>
SumResult<F> sum_by(SumMethod method, const Terms<F>& terms, SumPlace<F> place) {
  Summation<F> summation(terms, place);
  const auto rounded = [](const auto& sum) {
    return SumResult<F>{sum.template rounded<F>(), sum.count()};
  };
  if (method == SumMethod::exact) return rounded(summation.exact());
  if (method == SumMethod::fixed128) return rounded(summation.fixed128());
  return summation.inexact(method);
}
template SumResult<float> sum_by(SumMethod, const Terms<float>&, SumPlace<float>);
template SumResult<double> sum_by(SumMethod, const Terms<double>&, SumPlace<double>);

template <Summable F>
ExactSum sum_exactly(const Terms<F>& terms, SumPlace<F> place) {
  return Summation<F>(terms, place).exact();
}
template ExactSum sum_exactly(const Terms<float>&, SumPlace<float>);
template ExactSum sum_exactly(const Terms<double>&, SumPlace<double>);

}  // namespace fpmath::inline sums
