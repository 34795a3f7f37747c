#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "fpmath/math/fp/bits.h"
#include "fpmath/math/sum_terms.h"

namespace fpmath::inline sums {

/// Random numbers from a fixed seed, with exponents uniform in [-spread, spread] and both signs.
/// A spread of 0 gives [1, 2).
template <Summable F>
[[nodiscard]] std::vector<F> random_terms(std::size_t count, int spread) {
  using Bits = FPBits<F>;
  std::mt19937_64 random(1);
  std::vector<F> terms(count);
  for (F& x : terms) {
    const std::uint64_t field = Bits::Traits::emax - spread + random() % (2 * spread + 1);
    const std::uint64_t rest =
        random() & (Bits::fraction_mask | (spread > 0 ? Bits::sign_mask : 0));
    x = Bits::from_bits(field << Bits::Traits::fraction_width | rest).value();
  }
  return terms;
}

}  // namespace fpmath::inline sums
