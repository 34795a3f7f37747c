#pragma once

#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

/// Proves blocks on the way along consecutive first arguments, where no table was made beforehand.
class BlockFinder {
 public:
  /// `operation` outlives this, and `can_certify_pieces` holds for it. Its value does not depend on
  /// the rounding mode.
  explicit BlockFinder(const Operation& operation) : operation_(operation) {}

  /// The block of `input`, which lasts until the next call. If it is not among the last ones, about
  /// `ahead` inputs around it are proved.
  [[nodiscard]] const Block& find(const Input& input, std::uint32_t ahead);

 private:
  const Operation& operation_;
  std::vector<Block> blocks_;
  /// Their arguments after the first.
  Input others_{};
};

}  // namespace fpmath::inline oracle
