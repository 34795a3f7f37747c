// What a long sweep has found so far, in a size that does not grow with its length.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/row.h"
#include "fpmath/utils/audit/sweep/tile.h"
#include "fpmath/utils/jobs/scheduler.h"

namespace fpmath::inline audit {

class RunningTotal {
 public:
  RunningTotal(Type argument, std::size_t modes)
      : shift_(binade_group_shift(argument)), parts_(modes) {}

  /// Tiles come in their order, with a tally for each mode.
  void add(const Tile& tile, std::span<const Tally> tallies);

  [[nodiscard]] std::span<const Subtotal> parts(std::size_t mode) const { return parts_[mode]; }
  /// The tile that was added last, if any.
  [[nodiscard]] const std::optional<Tile>& latest() const { return latest_; }

  /// The stored form, which docs/internals/stored-files.md describes. There must be a `latest()`.
  [[nodiscard]] std::vector<Words> items() const;
  void restore(std::span<const Words> items);

 private:
  int shift_;
  std::vector<std::vector<Subtotal>> parts_;
  std::optional<Tile> latest_;
};

}  // namespace fpmath::inline audit
