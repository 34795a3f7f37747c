#include "fpmath/utils/hard/scan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fpmath::inline hard {
namespace {

constexpr int scan_degree = WrappedPolynomial::degree;
using TermSizes = std::array<double, scan_degree + 1>;

/// These three choose the length of a run, 2H, and affect only the speed. An arc crosses about
/// sqrt(|c2| H^3) integers, and some tens of times H * band of the runs are not excluded.
/// A tile is cheap to halve, so its own error may add only little to that area.
constexpr double most_bending = 16;
constexpr double most_band_area = 0x1p-7;
constexpr double most_tile_error_area = 0x1p-14;
constexpr int least_run_bits = scanning::block_bits + 1;
constexpr int most_run_bits = 24;
/// Covers the rounding errors of the bounds themselves, also in floats.
constexpr double bound_slack = 1 + 0x1p-10;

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

/// Bounds the distance from the polynomial to its `Cubic`, up to `radius` from the middle: the
/// terms that are left out, and fewer than 32 roundings of each term that is kept. Those include
/// the roundings in doubles that make a `Parabola` and its multiples.
double tile_error(const TermSizes& sizes, double radius) {
  double omitted = 0;
  for (int k = scan_degree; k >= 4; --k) omitted = omitted * radius + sizes[k];
  constexpr double slope_low = 1.0 / (1 << scanning::Cubic::slope_bits);
  const double kept = 1 + radius * (slope_low + radius * (sizes[2] + radius * sizes[3]));
  return omitted * (radius * radius) * (radius * radius) + 0x1p-48 * kept;
}

/// The largest tile of `least` to `most` bits whose error is at most `error`, or 0.
int tile_bits_for(const TermSizes& sizes, int least, int most, double error) {
  for (int bits = std::min(most, 32); bits >= least; --bits) {
    if (tile_error(sizes, std::ldexp(0.5, bits)) <= error) return bits;
  }
  return 0;
}

float rounded_band(double band) { return static_cast<float>(band * bound_slack); }

/// Sets the tiles and the runs, unless runs of 2^`bits` inputs would be too long.
bool plan_runs(const TermSizes& sizes, int bits, double band, Scan& scan) {
  const auto half = static_cast<double>(1 << (bits - 1));
  const double half_cubed = half * half * half;
  const double run_band = band + sizes[3] * half_cubed;
  if (sizes[2] * half_cubed > most_bending || run_band * half > most_band_area) return false;
  // 512 runs hide the cost of starting a tile, and 64 tiles keep a core's lanes busy.
  const int most = std::min(bits + 9, static_cast<int>(std::bit_width(scan.count)) - 7);
  scan.tile_bits = tile_bits_for(sizes, bits + 4, most, most_tile_error_area / half);
  if (scan.tile_bits == 0) return false;
  scan.runs = {1 << (bits - scanning::block_bits),
               rounded_band(run_band + tile_error(sizes, std::ldexp(0.5, scan.tile_bits)))};
  return true;
}

}  // namespace

double Scan::nominal_seconds() const {
  const auto inputs = static_cast<double>(count);
  if (tile_bits == 0) return inputs * 40e-9;
  const double length = runs.longest * scanning::block_inputs;
  const double each = length == 0 ? 0.5e-9 : 12e-9 * (1 / length + 80 * runs.band);
  return inputs * each + static_cast<double>(tile_count()) * 400e-9;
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
  for (int bits = most_run_bits; bits >= least_run_bits; --bits) {
    if (plan_runs(sizes, bits, band, scan)) return scan;
  }
  const int most = std::min(14, static_cast<int>(std::bit_width(count)) - 1);
  scan.tile_bits = tile_bits_for(sizes, scanning::block_bits + 1, most, 0x1p-11);
  scan.runs.band = rounded_band(band + tile_error(sizes, std::ldexp(0.5, scan.tile_bits)));
  return scan;
}

}  // namespace fpmath::inline hard
