#include "fpmath/gpu/audit/device_judge.h"
#include "fpmath/gpu/audit/merge_tallies.h"
#include "fpmath/gpu/audit/thread_judge.h"
#include "fpmath/gpu/runtime.h"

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

__global__ void __launch_bounds__(block_size, 8)
    judge_tasks(const DeviceTask* tasks, const Block* blocks, const float* __restrict__ results,
                DeviceRules rules, Queue queue, TaskVerdicts* verdicts) {
  const DeviceTask task = tasks[blockIdx.x];
  NarrowTally tally = judge_share(task, blocks[task.block], results, rules, threadIdx.x, block_size,
                                  [&](OpenCase entry) { queue.push(entry); });
  merge_tallies<block_size>(tally);
  if (threadIdx.x == 0) verdicts[blockIdx.x] = {tally, task.sample(results)};
}

class PlatformJudge final : public DeviceJudge {
 public:
  PlatformJudge(std::size_t result_count, std::size_t queue_size)
      : results_(result_count), queue_(queue_size), count_(1) {}

  void load(std::span<const Block> blocks) override {
    if (blocks_.size() < blocks.size()) blocks_ = DeviceBuffer<Block>(2 * blocks.size());
    blocks_.write(blocks);
  }

  float* results() override { return results_.data(); }

  DeviceVerdicts judge(std::span<const DeviceTask> tasks, const DeviceRules& rules) override {
    if (tasks_.size() < tasks.size()) {
      tasks_ = DeviceBuffer<DeviceTask>(2 * tasks.size());
      verdicts_ = DeviceBuffer<TaskVerdicts>(2 * tasks.size());
    }
    tasks_.write(tasks);
    count_.clear();
    launch(judge_tasks, {static_cast<unsigned>(tasks.size()), block_size}, tasks_.data(),
           blocks_.data(), results_.data(), rules,
           {queue_.data(), static_cast<unsigned>(queue_.size()), count_.data()}, verdicts_.data());

    DeviceVerdicts verdicts{std::vector<TaskVerdicts>(tasks.size()), {}};
    verdicts_.read(verdicts.tasks);
    const unsigned count = count_.to_host()[0];
    verdicts.overflowed = count > queue_.size();
    if (count > 0 && !verdicts.overflowed) {
      verdicts.undecided.resize(count);
      queue_.read(verdicts.undecided);
    }
    return verdicts;
  }

 private:
  DeviceBuffer<Block> blocks_{1};
  DeviceBuffer<float> results_;
  DeviceBuffer<OpenCase> queue_;
  DeviceBuffer<unsigned> count_;
  DeviceBuffer<DeviceTask> tasks_{1};
  DeviceBuffer<TaskVerdicts> verdicts_{1};
};

}  // namespace

template <>
std::unique_ptr<DeviceJudge> make_device_judge<this_platform>(std::size_t result_count,
                                                              std::size_t queue_size) {
  return std::make_unique<PlatformJudge>(result_count, queue_size);
}

}  // namespace fpmath
