#include "fpmath/utils/hard/scan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fpmath::inline hard {
namespace {

using line_test::Level;
constexpr int scan_degree = WrappedPolynomial::degree;
using TermSizes = std::array<double, scan_degree + 1>;

/// The expected inputs of a run that its line brings into the band. More make too many runs split.
constexpr double most_band_area = 0.04;
/// Shorter runs cost more than their inputs do one by one.
constexpr int least_run_bits = 4;
constexpr int most_run_bits = Scan::split_bits * (Scan::most_levels - 1);
/// Covers the rounding errors of the bounds themselves.
constexpr double bound_slack = 1 + 0x1p-30;

/// Bounds on the terms modulo 1, about any whole number from 0 to `reach`.
TermSizes term_sizes(const WrappedPolynomial& polynomial, double reach) {
  TermSizes sizes;
  for (int k = 0; k <= scan_degree; ++k) sizes[k] = std::abs(polynomial.terms[k].to_double());
  for (int done = 0; done < scan_degree; ++done) {
    for (int k = scan_degree - 1; k >= done; --k) sizes[k] += sizes[k + 1] * reach;
  }
  for (double& size : sizes) size = std::min(size, 0.5);
  return sizes;
}

/// Bounds the distance from `Cubic::at` to the polynomial, up to `radius` from the middle: the
/// terms that are left out, and fewer than 32 roundings of each term that is kept.
double tile_error(const TermSizes& sizes, double radius) {
  double omitted = 0;
  for (int k = scan_degree; k >= 4; --k) omitted = omitted * radius + sizes[k];
  constexpr double slope_low = 1.0 / (1 << line_test::Cubic::slope_bits);
  const double kept = 1 + radius * (slope_low + radius * (sizes[2] + radius * sizes[3]));
  return omitted * (radius * radius) * (radius * radius) + 0x1p-48 * kept;
}

Level level_of(const TermSizes& sizes, int bits, int tile_bits, double band) {
  const double radius = std::ldexp(0.5, tile_bits);
  const double half = bits == 0 ? 0 : std::ldexp(0.5, bits);
  const double bend = (sizes[2] / 2 + sizes[3] * (3 * radius + half)) * half * half;
  // The first term is for the slope's last addition, and for its product with a multiplier.
  const double slope_error =
      0x1p-52 + 0x1p-48 * (0x1p-20 + radius * (2 * sizes[2] + 3 * radius * sizes[3]));
  const double width =
      (band + tile_error(sizes, radius) + bend + slope_error * half + 0x1p-51) * bound_slack;
  if (bits == 0) return {0, 0, 0, width, 0, 0};
  // The multipliers end near sqrt(half / width), and a round adds 4.9 bits to them on average.
  const int rounds = static_cast<int>(std::max(0, std::ilogb(half / width)) / 9.8 + 1.6);
  return {bits, rounds, half, width, width / half, half / width};
}

/// The largest tile whose error is small beside the band of its runs, or 0.
int tile_bits_for(const TermSizes& sizes, int run_bits, std::uint64_t count) {
  const int most = std::min({run_bits + 14, 32, static_cast<int>(std::bit_width(count)) - 1});
  for (int bits = most; bits >= run_bits + 4; --bits) {
    if (tile_error(sizes, std::ldexp(0.5, bits)) <= std::ldexp(1, -11 - run_bits)) return bits;
  }
  return 0;
}

}  // namespace

double Scan::nominal_seconds() const {
  const auto inputs = static_cast<double>(count);
  if (tile_bits == 0) return inputs * 40e-9;
  const Level& top = levels[0];
  const double each =
      top.bits == 0 ? 0.5e-9 : (1 + top.rounds) * 1e-9 * (1 + 60 * top.band * top.half);
  return std::ldexp(inputs, -top.bits) * each + static_cast<double>(tile_count()) * 400e-9;
}

Scan plan_scan(const WrappedPolynomial& polynomial, std::uint64_t count, double band) {
  Scan scan{polynomial, count, ~std::uint64_t{0} >> 1, 0, {}};
  if (band >= 0.25) {
    // Every input is a hit of the zero polynomial.
    scan.polynomial = {};
    return scan;
  }
  scan.band = static_cast<std::uint64_t>(std::ceil(std::ldexp(band, 64)));
  // The middle of the last tile may lie past the last input.
  const TermSizes sizes = term_sizes(polynomial, 2 * static_cast<double>(count));
  int bits = most_run_bits;
  for (; bits >= least_run_bits; --bits) {
    if (std::ldexp(sizes[2], 3 * bits - 2) > most_band_area) continue;
    const int tile_bits = tile_bits_for(sizes, bits, count);
    if (tile_bits == 0) continue;
    const Level level = level_of(sizes, bits, tile_bits, band);
    if (4 * level.band * level.half <= most_band_area) break;
  }
  if (bits < least_run_bits) bits = 0;
  scan.tile_bits = tile_bits_for(sizes, bits, count);
  for (Level& level : scan.levels) {
    level = level_of(sizes, bits, scan.tile_bits, band);
    bits = std::max(0, bits - Scan::split_bits);
  }
  return scan;
}

}  // namespace fpmath::inline hard
