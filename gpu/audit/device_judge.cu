#include "fpmath/gpu/audit/device_judge.h"
#include "fpmath/gpu/audit/thread_judge.h"
#include "fpmath/gpu/runtime.h"
#include "fpmath/gpu/wave_reduction.h"

namespace fpmath {
namespace {

constexpr unsigned block_size = 128;

struct Queue {
  OpenCase* entries;
  unsigned size;
  /// It goes on counting when the queue is full.
  unsigned* count;

  __device__ void push(OpenCase entry) const {
    const unsigned place = atomicAdd(count, 1U);
    if (place < size) entries[place] = entry;
  }
};

/// A tally is too large for registers, so the threads' tallies meet in shared memory.
__device__ void merge_tallies(NarrowTally& tally) {
  // Room for more would keep some blocks of threads from running.
  constexpr unsigned room = block_size / 4;
  __shared__ wave_detail::Words<NarrowTally> handed_over[room];
#pragma unroll 1
  for (unsigned holders = block_size; holders > 1;) {
    const unsigned givers = holders > 2 * room ? room : holders / 2;
    holders -= givers;
    if (threadIdx.x - holders < givers) handed_over[threadIdx.x - holders].store(tally);
    __syncthreads();
    if (threadIdx.x < givers) {
      NarrowTally other;
      handed_over[threadIdx.x].load(other);
      tally.merge(other);
    }
    __syncthreads();
  }
}

__global__ void __launch_bounds__(block_size, 8)
    judge_tasks(const DeviceTask* tasks, const Block* blocks, const float* __restrict__ results,
                DeviceRules rules, Queue queue, NarrowTally* tallies) {
  const DeviceTask task = tasks[blockIdx.x];
  NarrowTally tally = judge_share(task, blocks[task.block], results, rules, threadIdx.x, block_size,
                                  [&](OpenCase entry) { queue.push(entry); });
  merge_tallies(tally);
  if (threadIdx.x == 0) tallies[blockIdx.x] = tally;
}

class PlatformJudge final : public DeviceJudge {
 public:
  PlatformJudge(std::span<const Block> blocks, std::size_t result_count, std::size_t queue_size)
      : blocks_(blocks), results_(result_count), queue_(queue_size), count_(1) {}

  float* results() override { return results_.data(); }

  DeviceVerdicts judge(std::span<const DeviceTask> tasks, const DeviceRules& rules) override {
    if (tasks_.size() < tasks.size()) {
      tasks_ = DeviceBuffer<DeviceTask>(2 * tasks.size());
      tallies_ = DeviceBuffer<NarrowTally>(2 * tasks.size());
    }
    tasks_.write(tasks);
    count_.clear();
    launch(judge_tasks, {static_cast<unsigned>(tasks.size()), block_size}, tasks_.data(),
           blocks_.data(), results_.data(), rules,
           {queue_.data(), static_cast<unsigned>(queue_.size()), count_.data()}, tallies_.data());

    DeviceVerdicts verdicts{std::vector<NarrowTally>(tasks.size()), {}};
    tallies_.read(verdicts.tallies);
    const unsigned count = count_.to_host()[0];
    verdicts.overflowed = count > queue_.size();
    if (count > 0 && !verdicts.overflowed) {
      verdicts.undecided.resize(count);
      queue_.read(verdicts.undecided);
    }
    return verdicts;
  }

 private:
  DeviceBuffer<Block> blocks_;
  DeviceBuffer<float> results_;
  DeviceBuffer<OpenCase> queue_;
  DeviceBuffer<unsigned> count_;
  DeviceBuffer<DeviceTask> tasks_{1};
  DeviceBuffer<NarrowTally> tallies_{1};
};

}  // namespace

template <>
std::unique_ptr<DeviceJudge> make_device_judge<this_platform>(std::span<const Block> blocks,
                                                              std::size_t result_count,
                                                              std::size_t queue_size) {
  return std::make_unique<PlatformJudge>(blocks, result_count, queue_size);
}

}  // namespace fpmath
