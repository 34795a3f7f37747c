#include "fpmath/utils/oracle/proof/enclosure_table.h"

#include <algorithm>

#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/support/parallel.h"

namespace fpmath::inline oracle {

EnclosureTable::EnclosureTable(const Operation& operation, std::span<const std::uint32_t> binades,
                               int threads, std::span<const Mode> modes) {
  std::vector<std::vector<Block>> parts(binades.size());
  parallel_for(binades.size(), threads, [&](std::size_t i, int) {
    parts[i] = certify_binade(operation, binades[i], modes);
  });
  for (const auto& part : parts) blocks_.insert(blocks_.end(), part.begin(), part.end());
}

const Block* EnclosureTable::find(std::uint32_t input) const {
  return &*std::ranges::lower_bound(blocks_, input, {}, &Block::last);
}

}  // namespace fpmath::inline oracle
