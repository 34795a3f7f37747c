#pragma once

#include <functional>

#include "fpmath/gpu/audit/device_judge.h"
#include "fpmath/utils/audit/sweep/sweep.h"

namespace fpmath {

/// A device, as a sweep uses it.
struct SweepDevice {
  /// Starts to compute the subject's results in the trial's mode number `mode`, into the judge's
  /// memory. `inputs` may span binades.
  std::function<void(std::size_t mode, Piece inputs, float* results)> start;
  std::shared_ptr<DeviceJudge> judge;
  /// What the judge has room for: results, and undecided inputs.
  std::size_t pieces_at_once;
  std::size_t queue_size;
};

/// The platform's device, without `start`.
[[nodiscard]] SweepDevice sweep_device(GpuPlatform platform, std::size_t queue_size,
                                       std::size_t most_pieces = 256);

/// Sweeps the first argument of a binary32 subject, beside any `others`, and judges on the device.
/// `threads` serve MPFR. `trial` and `table` outlive it.
[[nodiscard]] std::unique_ptr<Sweeper> device_sweeper(SweepDevice device, const Trial& trial,
                                                      const EnclosureTable& table, int threads,
                                                      const Input& others = {});

}  // namespace fpmath
