// Runs a subject on consecutive encodings and judges every result.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/oracle/proof/enclosure_table.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// The binades of `pieces`, which are in order, as an `EnclosureTable` wants them.
[[nodiscard]] std::vector<std::uint32_t> binades_of(FormatId format, std::span<const Piece> pieces);

/// One thread's means of sweeping.
class Sweeper {
 public:
  Sweeper() = default;
  virtual ~Sweeper() = default;
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;

  /// For each piece, a tally for each mode. Throws `SubjectFailure`.
  [[nodiscard]] virtual std::vector<Tally> sweep(std::span<const Piece> pieces) = 0;
};

/// Judges on the CPU. `table` covers the pieces; if it is null, every input goes to MPFR.
/// The operation has one argument and at most 32 bits. `trial` and `table` outlive the sweeper.
[[nodiscard]] std::unique_ptr<Sweeper> host_sweeper(const Trial& trial,
                                                    const EnclosureTable* table);

/// Whether a `far_overflow` block's stand-in tells which wrong results break the limit.
template <Format F>
[[nodiscard]] FPMATH_HOST_DEVICE constexpr bool far_overflow_decides(const Limit& limit) {
  return limit.max_ulp == infinite_error || limit.metric == Metric::steps ||
         limit.max_ulp < power_of_two(FormatTraits<F>::precision - 2);
}

/// The limit for one block's results. Where an ULP is far larger than `max_abs`, no stand-in could
/// tell whether a result meets it, but the block's gap may.
[[nodiscard]] FPMATH_HOST_DEVICE constexpr Limit limit_in(const Block& block, Limit limit) {
  if (limit.max_abs == infinite_error || block.gap > limit.max_abs) return limit;
  if (limit.metric == Metric::steps && limit.max_ulp == infinite_error)
    limit.metric = Metric::exact;
  if (limit.metric != Metric::steps &&
      (limit.max_ulp == infinite_error || limit.max_ulp < 2 * gap_ulps)) {
    limit.max_ulp = 2 * gap_ulps;
  }
  return limit;
}

}  // namespace fpmath::inline audit
