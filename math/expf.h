// The exponential in binary32, correctly rounded. docs/internals/expf.md has the method and the
// figures.
#pragma once

#include <span>

namespace fpmath {

/// e^x, correctly rounded in the current rounding mode, with the special values and flags of C's
/// Annex F. Sets errno to ERANGE if x is finite and e^x is above 2^128 or below 2^-149.
/// Under FTZ a subnormal result becomes +0; under DAZ a subnormal x gives 1.
[[nodiscard]] float expf(float x);

/// Sets y[i] = expf(x[i]) for each element of x, with the best SIMD instructions that the processor
/// has. The bits, flags and errno are those of a loop over the scalar form.
/// `y` is at least as long as `x`, and either starts where `x` does or does not overlap it.
void expf(std::span<const float> x, std::span<float> y);

}  // namespace fpmath
