// match_expf COUNT: a loop of matches over consecutive floats, for overheads.py to time.
#include <cmath>
#include <string>

#include "fpmath/utils/testing/matchers.h"

int main(int argc, char** argv) {
  namespace mpfr = fpmath::testing::mpfr;
  using Bits = fpmath::FPBits<float>;
  const std::uint32_t first = Bits(1.0F).bits();
  const std::uint64_t count = argc > 1 ? std::stoul(argv[1]) : 0;
  std::uint64_t matched = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const float x = Bits::from_bits(first + i).value();
    matched += TEST_MPFR_MATCH(mpfr::Operation::Exp, x, std::exp(x), 1) ? 1 : 0;
  }
  return matched == count ? 0 : 1;
}
