#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>

#include "fpmath/gpu/hard/device_scan.h"
#include "fpmath/gpu/runtime.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath {
namespace {

using namespace scanning;

constexpr unsigned scan_threads = 128;

/// What goes to the device, up to `hit_count`, and what comes back, from there on.
struct Exchange {
  Scan scans[Scan::most_at_once];
  /// It goes on past the limit.
  unsigned long long hit_count;
  std::uint64_t hits[Scan::most_hits];
};

__device__ bool is_flooded(const Exchange& exchange) {
  return *static_cast<const volatile unsigned long long*>(&exchange.hit_count) > Scan::most_hits;
}

__device__ __attribute__((noinline)) void confirm(Exchange& exchange, std::uint64_t input) {
  if (!exchange.scans[blockIdx.y].is_hit(input)) return;
  const unsigned long long place = atomicAdd(&exchange.hit_count, 1ULL);
  if (place < Scan::most_hits) exchange.hits[place] = blockIdx.y * Scan::most_inputs + input;
}

/// Apart from the kernel's loop, which would lose registers to it.
__device__ __attribute__((noinline)) Cubic cubic_of(const Scan& scan, std::uint64_t tile) {
  return Cubic::about(scan.polynomial, scan.middle_of(tile));
}

__device__ void walk_tile(Exchange& exchange, const Scan& scan, std::uint64_t index) {
  const Cubic tile = cubic_of(scan, index);
  const Runs runs = scan.runs;
  const std::int32_t end = scan.end_block(index);
  const auto try_block = [&](std::int32_t block) {
#pragma unroll 1
    for (std::int32_t i = 0; i < block_inputs; ++i) {
      const std::int32_t input = block * block_inputs + i;
      if (!tile.excludes(input, runs.band)) confirm(exchange, scan.middle_of(index) + input);
    }
  };
  if (runs.longest == 0) {
    for (std::int32_t block = scan.first_block(); block < end; ++block) try_block(block);
    return;
  }
  for (TileWalk walk = TileWalk::from(tile, scan.first_block(), runs.longest); walk.start < end;) {
    bool is_settled = walk.crossings(tile, runs).exclude_run();
    if (!is_settled && walk.length == 1) {
      try_block(walk.start);
      // A way out of the loop here might keep a warp's threads apart for the rest of the tile.
      walk = TileWalk::from(tile, is_flooded(exchange) ? end : walk.start, 1);
      is_settled = true;
    }
    walk.step(is_settled, runs);
  }
}

/// A row of blocks takes a scan, and a thread takes a tile.
__global__ void __launch_bounds__(scan_threads, 6) scan_tiles(Exchange* exchange) {
  const Scan& scan = exchange->scans[blockIdx.y];
  for (std::uint64_t index = blockIdx.x * scan_threads + threadIdx.x;
       index < scan.tile_count() && !is_flooded(*exchange); index += gridDim.x * scan_threads) {
    if (scan.tile_bits == 0) {
      confirm(*exchange, index);
    } else {
      walk_tile(*exchange, scan, index);
    }
  }
}

/// A stream of its own lets one thread's scans fill the device while another's end.
class ScanStream {
 public:
  ScanStream() {
    FPMATH_GPU_CALL(StreamCreateWithFlags, &stream_, FPMATH_GPU(StreamNonBlocking));
    FPMATH_GPU_CALL(EventCreateWithFlags, &scanned_,
                    FPMATH_GPU(EventBlockingSync) | FPMATH_GPU(EventDisableTiming));
    FPMATH_GPU_CALL(HostRegister, &host_, sizeof host_, FPMATH_GPU(HostRegisterDefault));
  }
  ~ScanStream() {
    static_cast<void>(FPMATH_GPU(HostUnregister)(&host_));
    static_cast<void>(FPMATH_GPU(EventDestroy)(scanned_));
    static_cast<void>(FPMATH_GPU(StreamDestroy)(stream_));
  }
  ScanStream(const ScanStream&) = delete;
  ScanStream& operator=(const ScanStream&) = delete;

  Hits run(std::span<const Scan> scans) {
    FPMATH_ASSERT(!scans.empty() && scans.size() <= Scan::most_at_once);
    std::copy(scans.begin(), scans.end(), host_.scans);
    host_.hit_count = 0;
    std::uint64_t tiles = 0;
    for (const Scan& scan : scans) tiles = std::max(tiles, scan.tile_count());
    const auto blocks = std::min<std::uint64_t>((tiles - 1) / scan_threads + 1, 1 << 12);
    const dim3 grid(static_cast<unsigned>(blocks), static_cast<unsigned>(scans.size()));

    FPMATH_GPU_CALL(MemcpyAsync, device_.data(), &host_, offsetof(Exchange, hits),
                    FPMATH_GPU(MemcpyHostToDevice), stream_);
    scan_tiles<<<grid, scan_threads, 0, stream_>>>(device_.data());
    check_gpu(FPMATH_GPU(GetLastError)(), "LaunchKernel");
    FPMATH_GPU_CALL(MemcpyAsync, &host_.hit_count, &device_.data()->hit_count,
                    sizeof host_.hit_count + sizeof host_.hits, FPMATH_GPU(MemcpyDeviceToHost),
                    stream_);
    // The thread sleeps here. It would spin in a wait for the stream, and in a copy to memory that
    // is not locked.
    FPMATH_GPU_CALL(EventRecord, scanned_, stream_);
    FPMATH_GPU_CALL(EventSynchronize, scanned_);
    if (host_.hit_count > Scan::most_hits) return std::nullopt;
    return std::vector(host_.hits, host_.hits + host_.hit_count);
  }

 private:
  /// Its pages are locked in memory, and no other stream's may share them.
  alignas(4096) Exchange host_{};
  DeviceBuffer<Exchange> device_{1};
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
  return [idle = std::make_shared<IdleStreams>()](std::span<const Scan> scans) {
    std::unique_lock lock(idle->mutex);
    if (idle->streams.empty()) idle->streams.push_back(std::make_unique<ScanStream>());
    std::unique_ptr<ScanStream> stream = std::move(idle->streams.back());
    idle->streams.pop_back();
    lock.unlock();
    Hits hits = stream->run(scans);
    lock.lock();
    idle->streams.push_back(std::move(stream));
    return hits;
  };
}

}  // namespace fpmath
