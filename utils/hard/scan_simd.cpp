#include <algorithm>
#include <utility>

#include "fpmath/math/fp/simd_targets.h"
#include "fpmath/utils/hard/scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/hard/scan_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline hard::HWY_NAMESPACE {
using namespace line_test;

/// The runs that are tested together. Their divisions overlap, and they fit the first cache.
constexpr int run_batch = 256;

/// Leaves the runs that are not excluded at the front of `firsts`, and returns their number.
int sift(const Cubic tile, const Level level, double* HWY_RESTRICT firsts, int count) {
  HWY_ALIGN double open[run_batch];
  if (level.bits == 0) {
    double any = 0;
#pragma omp simd reduction(+ : any)
    for (int i = 0; i < count; ++i) {
      open[i] = excludes(tile, level, firsts[i]) ? 0 : 1;
      any += open[i];
    }
    if (any == 0) return 0;
  } else {
    HWY_ALIGN double offset[run_batch], slope[run_batch];
    HWY_ALIGN double ux[run_batch], uy[run_batch], vx[run_batch], vy[run_batch];
    const auto store = [&](int i, const Basis& basis) __attribute__((always_inline)) {
      ux[i] = basis.ux, uy[i] = basis.uy, vx[i] = basis.vx, vy[i] = basis.vy;
    };
    const auto start = [&](int i) __attribute__((always_inline)) {
      const Line line = Line::of(tile, level, firsts[i]);
      offset[i] = line.offset, slope[i] = line.slope;
      store(i, Basis::of(line, level));
    };
    const auto reduce = [&](int i) __attribute__((always_inline)) {
      Basis basis{ux[i], uy[i], vx[i], vy[i]};
      basis.reduce();
      store(i, basis);
    };
    const auto finish = [&](int i) __attribute__((always_inline)) {
      open[i] = excludes({offset[i], slope[i]}, level, {ux[i], uy[i], vx[i], vy[i]}) ? 0 : 1;
    };
#pragma omp simd
    for (int i = 0; i < count; ++i) start(i);
    for (int round = 0; round < level.rounds; ++round) {
#pragma omp simd
      for (int i = 0; i < count; ++i) reduce(i);
    }
#pragma omp simd
    for (int i = 0; i < count; ++i) finish(i);
  }
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    firsts[kept] = firsts[i];
    kept += static_cast<int>(open[i]);
  }
  return kept;
}

/// Takes the runs of a tile through the levels, in full batches while there are enough.
class TileScanner {
 public:
  TileScanner(const Scan& scan, std::vector<std::uint64_t>& hits) : scan_(scan), hits_(hits) {}

  void run(std::uint64_t index) {
    const std::uint64_t size = std::uint64_t{1} << scan_.tile_bits;
    middle_ = index * size + size / 2;
    WrappedPolynomial polynomial = scan_.polynomial;
    polynomial.advance(middle_, 4);
    tile_ = Cubic::of(polynomial);

    const int bits = scan_.levels[0].bits;
    const auto runs =
        static_cast<int>(((std::min(size, scan_.count - index * size) - 1) >> bits) + 1);
    const auto length = static_cast<double>(1 << bits);
    const double start = -0.5 * static_cast<double>(size);
    for (int done = 0; done < runs && hits_.size() <= Scan::most_hits; done += run_batch) {
      double* const firsts = waiting_[0].firsts;
#pragma omp simd
      for (int i = 0; i < run_batch; ++i) firsts[i] = start + (done + i) * length;
      waiting_[0].count = std::min(run_batch, runs - done);
      test(0);
    }
    for (int level = 1; level < Scan::most_levels; ++level) test(level);
  }

 private:
  struct Batch {
    HWY_ALIGN double firsts[run_batch];
    int count = 0;
  };

  void test(int level) {
    Batch& batch = waiting_[level];
    if (batch.count == 0) return;
    const int kept = sift(tile_, scan_.levels[level], batch.firsts, std::exchange(batch.count, 0));
    for (int i = 0; i < kept && hits_.size() <= Scan::most_hits; ++i) {
      if (scan_.levels[level].bits == 0) {
        const std::uint64_t input = middle_ + static_cast<std::int64_t>(batch.firsts[i]);
        if (scan_.is_hit(input)) hits_.push_back(input);
        continue;
      }
      Batch& next = waiting_[level + 1];
      const int bits = scan_.levels[level + 1].bits;
      const int parts = 1 << (scan_.levels[level].bits - bits);
      const auto length = static_cast<double>(1 << bits);
      // Parts divide a batch evenly, and a full batch is tested at once.
      for (int part = 0; part < parts; ++part)
        next.firsts[next.count + part] = batch.firsts[i] + part * length;
      next.count += parts;
      if (next.count == run_batch) test(level + 1);
    }
  }

  const Scan& scan_;
  std::vector<std::uint64_t>& hits_;
  Cubic tile_{};
  std::uint64_t middle_ = 0;
  std::array<Batch, Scan::most_levels> waiting_;
};

void scan_tiles(const Scan& scan, std::vector<std::uint64_t>& hits) {
  TileScanner scanner(scan, hits);
  for (std::uint64_t i = 0; i < scan.tile_count() && hits.size() <= Scan::most_hits; ++i)
    scanner.run(i);
}

}  // namespace fpmath::inline hard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline hard {

HWY_EXPORT(scan_tiles);

Hits scan_on_cpu(const Scan& scan) {
  std::vector<std::uint64_t> hits;
  if (scan.tile_bits > 0) {
    HWY_DYNAMIC_DISPATCH(scan_tiles)(scan, hits);
  } else {
    for (std::uint64_t i = 0; i < scan.count && hits.size() <= Scan::most_hits; ++i) {
      if (scan.is_hit(i)) hits.push_back(i);
    }
  }
  if (hits.size() > Scan::most_hits) return std::nullopt;
  return hits;
}

}  // namespace fpmath::inline hard
#endif
