#include <algorithm>
#include <memory>
#include <mutex>

#include "fpmath/gpu/hard/device_scan.h"
#include "fpmath/gpu/runtime.h"

namespace fpmath {
namespace {

using namespace line_test;

constexpr unsigned scan_threads = 128;
constexpr unsigned parts = 1 << Scan::split_bits;
/// This many runs that were not excluded give every thread a part.
constexpr unsigned full_load = scan_threads / parts;

/// The number of hits, which goes on past the limit, and then the hits.
using HitList = unsigned long long;

__device__ __attribute__((noinline)) void confirm(const Scan& scan, std::uint64_t input,
                                                  HitList* hits) {
  if (!scan.is_hit(input)) return;
  const HitList place = atomicAdd(hits, 1ULL);
  if (place < Scan::most_hits) hits[1 + place] = input;
}

__device__ __attribute__((noinline)) void make_tile(const Scan& scan, std::uint64_t middle,
                                                    WrappedPolynomial& room, Cubic& tile) {
  room = scan.polynomial;
  room.advance(middle, 4);
  tile = Cubic::of(room);
}

__device__ bool is_excluded(const Cubic& tile, const Level& level, double first) {
  if (level.bits == 0) return excludes(tile, level, first);
  const Line line = Line::of(tile, level, first);
  Basis basis = Basis::of(line, level);
  for (int round = 0; round < level.rounds; ++round) basis.reduce();
  return excludes(line, level, basis);
}

/// A block takes a tile, and all its threads test runs of one level at a time. The runs that are
/// not excluded wait on a stack for each level until their parts can keep the block busy.
__global__ void __launch_bounds__(scan_threads, 8) scan_tiles(const Scan* plan, HitList* hits) {
  __shared__ int waiting[Scan::most_levels][scan_threads + full_load];
  __shared__ unsigned counts[Scan::most_levels];
  __shared__ std::uint64_t room[sizeof(WrappedPolynomial) / 8];
  __shared__ Cubic shared_tile;
  __shared__ bool flooded;
  const Scan& scan = *plan;
  const std::uint64_t size = std::uint64_t{1} << scan.tile_bits;
  const int top_bits = scan.levels[0].bits;

  for (std::uint64_t index = blockIdx.x; index < scan.tile_count(); index += gridDim.x) {
    const std::uint64_t middle = index * size + size / 2;
    if (threadIdx.x < Scan::most_levels) counts[threadIdx.x] = 0;
    if (threadIdx.x == 0) {
      make_tile(scan, middle, *reinterpret_cast<WrappedPolynomial*>(room), shared_tile);
      flooded = atomicAdd(hits, 0ULL) > Scan::most_hits;
    }
    __syncthreads();
    if (flooded) return;
    const Cubic tile = shared_tile;
    const std::uint64_t left = scan.count - index * size;
    const auto runs = static_cast<unsigned>((((left < size ? left : size) - 1) >> top_bits) + 1);

    // No stack past `depth` holds a full load, so the one that is added to has room.
    int depth = 0;
    for (unsigned done = 0;;) {
      while (depth >= 0 && counts[depth] < full_load) --depth;
      if (depth < 0 && done >= runs) {
        for (depth = 0; depth < Scan::most_levels && counts[depth] == 0;) ++depth;
        if (depth == Scan::most_levels) break;
      }
      const Level level = scan.levels[depth + 1];
      std::int64_t first = 0;
      bool active = false;
      unsigned rest = 0;
      if (depth < 0) {
        active = done + threadIdx.x < runs;
        first =
            (std::int64_t{done + threadIdx.x} << top_bits) - static_cast<std::int64_t>(size / 2);
        done += scan_threads;
      } else {
        rest = counts[depth] < full_load ? 0 : counts[depth] - full_load;
        const unsigned run = rest + threadIdx.x / parts;
        const int offset = static_cast<int>(threadIdx.x % parts) << level.bits;
        active = run < counts[depth] && offset < 1 << scan.levels[depth].bits;
        if (active) first = waiting[depth][run] + offset;
      }
      __syncthreads();
      if (depth >= 0 && threadIdx.x == 0) counts[depth] = rest;
      ++depth;
      if (active && !is_excluded(tile, level, static_cast<int>(first))) {
        if (level.bits == 0) {
          confirm(scan, middle + first, hits);
        } else {
          waiting[depth][atomicAdd(&counts[depth], 1U)] = static_cast<int>(first);
        }
      }
      __syncthreads();
    }
    __syncthreads();
  }
}

/// A stream of its own lets one thread's scan fill the device while another's ends.
class ScanStream {
 public:
  ScanStream() {
    FPMATH_GPU_CALL(StreamCreateWithFlags, &stream_, FPMATH_GPU(StreamNonBlocking));
    FPMATH_GPU_CALL(EventCreateWithFlags, &scanned_,
                    FPMATH_GPU(EventBlockingSync) | FPMATH_GPU(EventDisableTiming));
  }
  ~ScanStream() {
    static_cast<void>(FPMATH_GPU(EventDestroy)(scanned_));
    static_cast<void>(FPMATH_GPU(StreamDestroy)(stream_));
  }
  ScanStream(const ScanStream&) = delete;
  ScanStream& operator=(const ScanStream&) = delete;

  Hits run(const Scan& scan) {
    FPMATH_GPU_CALL(MemcpyAsync, scan_.data(), &scan, sizeof scan, FPMATH_GPU(MemcpyHostToDevice),
                    stream_);
    FPMATH_GPU_CALL(MemsetAsync, hits_.data(), 0, sizeof(HitList), stream_);
    const auto blocks = static_cast<unsigned>(std::min<std::uint64_t>(scan.tile_count(), 1 << 16));
    scan_tiles<<<blocks, scan_threads, 0, stream_>>>(scan_.data(), hits_.data());
    check_gpu(FPMATH_GPU(GetLastError)(), "LaunchKernel");
    // The thread sleeps here. In a wait for the stream it would spin, and a copy into pageable
    // memory would hold up the other threads' calls.
    FPMATH_GPU_CALL(EventRecord, scanned_, stream_);
    FPMATH_GPU_CALL(EventSynchronize, scanned_);
    const std::uint64_t count = read(0, 1)[0];
    if (count > Scan::most_hits) return std::nullopt;
    return read(1, count);
  }

 private:
  std::vector<std::uint64_t> read(std::size_t first, std::size_t count) {
    std::vector<std::uint64_t> words(count);
    if (count == 0) return words;
    FPMATH_GPU_CALL(MemcpyAsync, words.data(), hits_.data() + first, count * sizeof(HitList),
                    FPMATH_GPU(MemcpyDeviceToHost), stream_);
    FPMATH_GPU_CALL(StreamSynchronize, stream_);
    return words;
  }

  DeviceBuffer<Scan> scan_{1};
  DeviceBuffer<HitList> hits_{1 + Scan::most_hits};
  FPMATH_GPU(Stream_t) stream_ {};
  FPMATH_GPU(Event_t) scanned_ {};
};

struct IdleStreams {
  std::mutex mutex;
  std::vector<std::unique_ptr<ScanStream>> streams;
};

}  // namespace

template <>
Scanner make_device_scanner<this_platform>() {
  return [idle = std::make_shared<IdleStreams>()](const Scan& scan) {
    std::unique_lock lock(idle->mutex);
    if (idle->streams.empty()) idle->streams.push_back(std::make_unique<ScanStream>());
    std::unique_ptr<ScanStream> stream = std::move(idle->streams.back());
    idle->streams.pop_back();
    lock.unlock();
    Hits hits = stream->run(scan);
    lock.lock();
    idle->streams.push_back(std::move(stream));
    return hits;
  };
}

}  // namespace fpmath
