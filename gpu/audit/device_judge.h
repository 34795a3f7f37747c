// Judges binary32 results on the device that computed them, with the CPU's blocks, verdicts and
// tallies. What it cannot decide, it queues for MPFR.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath {

/// A piece of one of the oracle's blocks, for one block of threads. It has at most `max_count`
/// inputs.
struct DeviceTask : Piece {
  static constexpr std::uint32_t max_count = 1 << 17;

  /// The index of its block in the table, and of its first result in device memory.
  std::uint32_t block;
  std::uint32_t result;

  /// One of its calls, for the self-check.
  [[nodiscard]] FPMATH_HOST_DEVICE NarrowCase sample(const float* results) const {
    const std::uint32_t i = (first / max_count + 1) * 0x9e37'79b9 % count;
    return {first + i, FPBits<float>(results[result + i]).bits()};
  }
};

struct DeviceRules {
  /// The effective mode.
  Mode mode;
  Limit limit;
  /// What `verdict_of` may ask about the inputs of one sign.
  struct Side {
    Reference<float> exact_at_zero;
    Ruling at_zero;
    Ruling at_one;
    Ruling at_quiet_nan;
    Ruling at_signaling_nan;
    Ruling elsewhere;
  };
  /// Positive and negative.
  std::array<Side, 2> sides;
  bool has_special_cases;
  /// `error_cap` for the mode and the limit.
  std::int32_t cap = 0;
};

struct OpenCase {
  std::uint32_t input;
  std::uint32_t result;
};

struct TaskVerdicts {
  /// `exact_calls` counts the undecided inputs, which are not tallied otherwise.
  NarrowTally tally;
  NarrowCase sample;
};

struct DeviceVerdicts {
  std::vector<TaskVerdicts> tasks;
  /// All undecided inputs, in no order; or none, if they did not fit the queue.
  std::vector<OpenCase> undecided;
  bool overflowed = false;
};

class DeviceJudge {
 public:
  DeviceJudge() = default;
  virtual ~DeviceJudge() = default;
  DeviceJudge(const DeviceJudge&) = delete;
  DeviceJudge& operator=(const DeviceJudge&) = delete;

  /// Takes the blocks that the next tasks name.
  virtual void load(std::span<const Block> blocks) = 0;
  /// The device memory for the subject's results.
  [[nodiscard]] virtual float* results() = 0;
  [[nodiscard]] virtual DeviceVerdicts judge(std::span<const DeviceTask> tasks,
                                             const DeviceRules& rules) = 0;
};

template <GpuPlatform>
[[nodiscard]] std::unique_ptr<DeviceJudge> make_device_judge(std::size_t result_count,
                                                             std::size_t queue_size);

}  // namespace fpmath
