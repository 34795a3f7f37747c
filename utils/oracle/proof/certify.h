#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/oracle/proof/block.h"

namespace fpmath::inline oracle {

/// Whether the certified oracle covers the operation: it has a series, and takes and gives one
/// floating-point number of at most 32 bits.
[[nodiscard]] bool can_certify(const Operation& operation);

/// Whether `certify_piece` serves the operation, once its arguments after the first are fixed.
[[nodiscard]] bool can_certify_pieces(const Operation& operation);

/// Blocks, in order, that cover at least the `count` first arguments from that of `first` on. The
/// count is a power of two that divides that encoding, and at most a binade. `modes` is as for
/// `certify_binade`.
[[nodiscard]] std::vector<Block> certify_piece(const Operation& operation, const Input& first,
                                               std::uint32_t count,
                                               std::span<const Mode> modes = {});

/// Blocks, in order, that cover the encodings whose sign and exponent fields are `binade`.
/// They hold in every mode, except that an expression's hold when rounding down only if `modes`
/// has that, and in the others only if it is empty or has one of those.
[[nodiscard]] std::vector<Block> certify_binade(const Operation& operation, std::uint32_t binade,
                                                std::span<const Mode> modes = {});

}  // namespace fpmath::inline oracle
