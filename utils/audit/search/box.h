// The search's unit of work: seeded samples from one box of inputs.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/context.h"
#include "fpmath/utils/inputs/line.h"

namespace fpmath::inline audit {

struct Box {
  /// For each argument. Those past the last are [0, 0].
  std::array<Stretch, max_arguments> sides;
  /// An input of the box with a large error, near which some samples are taken.
  std::optional<Input> hint{};
  std::uint64_t seed = 0;
  /// Each has `cluster_size` samples where the SIMD comparer serves, and a few elsewhere.
  int clusters = 0;
  std::uint32_t cluster_size = 0;
  /// Whether a `DenseSampler` takes many more, where it can.
  bool is_dense = false;
};

/// A tally for each mode. The inputs are the same whichever the oracle, and wherever they are
/// judged.
[[nodiscard]] std::vector<Tally> sample_box(const Trial& trial, const Box& box,
                                            const AuditRequest& request);

/// Runs `sample_box` as a job for each. A job that was not run has no tallies.
[[nodiscard]] std::vector<std::vector<Tally>> sample_boxes(const AuditContext& context,
                                                           const std::vector<Box>& boxes,
                                                           const std::string& job_name);

/// About how many ordinary boxes take as long as this one did.
[[nodiscard]] int work_of(const Operation& operation, const Box& box,
                          std::span<const Tally> tallies);

/// Whether the box is so narrow, and its errors so ordinary, that its dense samples have shown all
/// that its parts would. Going on down to single inputs would take a hundred rounds in binary128.
[[nodiscard]] bool is_exhausted(const Operation& operation, const Box& box,
                                std::span<const Tally> tallies);

/// A box's tally, with the bounds of its first argument.
[[nodiscard]] Subtotal subtotal_of(const Trial& trial, const Box& box, const Tally& tally);

}  // namespace fpmath::inline audit
