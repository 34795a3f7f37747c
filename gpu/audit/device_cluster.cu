#include "fpmath/gpu/audit/device_cluster.h"
#include "fpmath/gpu/audit/merge_tallies.h"
#include "fpmath/gpu/runtime.h"

namespace fpmath {
namespace {

constexpr unsigned cluster_threads = 128;
constexpr unsigned cluster_blocks = 128;
constexpr unsigned most_open = 256;

/// What comes back, in one copy.
struct ClusterReturn {
  /// It goes on counting when `open` is full.
  unsigned open_count;
  NarrowCase open[most_open];
  NarrowCase first;
  NarrowTally tallies[cluster_blocks];
};

template <Format F>
__global__ void make_inputs(Cluster cluster, std::uint64_t second, F* x, F* y,
                            ClusterReturn* back) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) back->open_count = 0;
  if (i >= cluster.size) return;
  x[i] = FPBits<F>::from_bits(cluster.sample(i)).value();
  if (y != nullptr) y[i] = FPBits<F>::from_bits(second).value();
}

template <Format F>
__global__ void __launch_bounds__(cluster_threads)
    judge_results(Cluster cluster, const F* __restrict__ results, Mode mode, Limit limit,
                  ClusterReturn* back) {
  NarrowTally tally;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < cluster.size;
       i += gridDim.x * blockDim.x) {
    const std::uint64_t input = cluster.sample(i);
    const FPBits<F> result(results[i]);
    if (i == 0) back->first = {input, result.bits()};
    const auto exact = cluster.polynomial.reference<F>(input);
    const double x = FPBits<F>::from_bits(input).to_double();
    const Verdict verdict =
        plain_verdict(result, exact, LocalPolynomial::tolerance, mode, limit.at(x));
    // The arguments may excuse an unusual fault or a flush.
    const bool unusual = verdict.outcome > Outcome::inaccurate ||
                         (verdict.is_misrounded() && mode.denormals != Denormals::ieee);
    if (!cluster.polynomial.decides(exact) || unusual || verdict.breach == Breach::unsure) {
      const unsigned place = atomicAdd(&back->open_count, 1U);
      if (place < most_open) back->open[place] = {input, result.bits()};
      continue;
    }
    tally.add({input, result.bits()}, verdict);
    if (verdict.outcome == Outcome::inaccurate)
      tally.of(Outcome::inaccurate).add(0, {input, result.bits()});
  }
  merge_tallies<cluster_threads>(tally);
  if (threadIdx.x == 0) back->tallies[blockIdx.x] = tally;
}

template <Format F>
class Clusters final : public DeviceClusters {
 public:
  std::optional<ClusterVerdicts> judge(const Cluster& cluster, std::optional<std::uint64_t> second,
                                       Mode mode, const Limit& limit, const Start& start) override {
    const std::size_t size = cluster.size;
    if (numbers_.size() < 3 * size) numbers_ = DeviceBuffer<F>(3 * size);
    F* const x = numbers_.data();
    F* const y = second ? x + size : nullptr;
    F* const results = x + 2 * size;
    launch(make_inputs<F>, {cluster.size / cluster_threads + 1, cluster_threads}, cluster,
           second.value_or(0), x, y, back_.data());
    start(x, y, results, cluster.size);
    launch(judge_results<F>, {cluster_blocks, cluster_threads}, cluster, results, mode, limit,
           back_.data());
    back_.read({&returned_, 1});
    if (returned_.open_count > most_open) return std::nullopt;
    ClusterVerdicts verdicts{
        {}, {returned_.open, returned_.open + returned_.open_count}, returned_.first};
    for (const NarrowTally& tally : returned_.tallies) verdicts.tally.merge(tally);
    return verdicts;
  }

 private:
  DeviceBuffer<F> numbers_{1};
  DeviceBuffer<ClusterReturn> back_{1};
  ClusterReturn returned_{};
};

}  // namespace

template <>
std::unique_ptr<DeviceClusters> make_device_clusters<this_platform>(FormatId format) {
  if (format == FormatId::binary32) return std::make_unique<Clusters<float>>();
  return std::make_unique<Clusters<double>>();
}

}  // namespace fpmath
