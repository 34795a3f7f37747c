#include "fpmath/utils/oracle/proof/block_finder.h"

#include <algorithm>
#include <bit>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline oracle {

const Block& BlockFinder::find(const Input& input, std::uint32_t ahead) {
  if (blocks_.empty() || input[0] < blocks_.front().first || input[0] > blocks_.back().last() ||
      !std::equal(input.begin() + 1, input.end(), others_.begin() + 1)) {
    FPMATH_ASSERT(!operation_.function->reads_rounding);
    const std::uint32_t binade = 1U
                                 << layout_of(operation_.argument_type().format()).fraction_width();
    const std::uint32_t count = std::min(std::bit_ceil(ahead), binade);
    others_ = input;
    others_[0] -= input[0] % count;
    blocks_ = certify_piece(operation_, others_, count);
  }
  return *std::ranges::lower_bound(blocks_, static_cast<std::uint32_t>(input[0]), {}, &Block::last);
}

}  // namespace fpmath::inline oracle
