#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

/// The certified oracle's blocks for some binades of one operation. A binade's blocks do not
/// depend on the others.
class EnclosureTable {
 public:
  /// `binades` holds sign and exponent fields in increasing order. `can_certify(operation)` holds.
  /// `modes` are those to be judged, as `certify_binade` takes them.
  EnclosureTable(const Operation& operation, std::span<const std::uint32_t> binades, int threads,
                 std::span<const Mode> modes = {});
  /// From blocks in order, as `certify_piece` gives them.
  explicit EnclosureTable(std::vector<Block> blocks) : blocks_(std::move(blocks)) {}

  /// In the order of their encodings.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

  /// The block that holds `input`, which must be in one of the table's binades.
  [[nodiscard]] const Block* find(std::uint32_t input) const;

 private:
  std::vector<Block> blocks_;
};

}  // namespace fpmath::inline oracle
