#include "fpmath/utils/subject/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "fpmath/utils/oracle/types/real.h"

namespace fpmath::inline subject {

static std::string rounded_ulp_text(double error, int digits, mpfr_rnd_t rounding) {
  // Rounded, such an error would look far larger than it is, or correct.
  if (error > 0.5 && error - 0.5 < std::pow(10, -std::max(digits, 4))) {
    const int power = std::ilogb(error - 0.5);
    const bool goes_up = rounding == MPFR_RNDU && error - 0.5 > std::ldexp(1, power);
    return fmt::format("0.5+2^{}", goes_up ? power + 1 : power);
  }
  return decimal(Real(53, error), digits, rounding);
}

std::string ulp_text(double error, int digits) {
  return rounded_ulp_text(error, digits, MPFR_RNDU);
}

std::string least_ulp_text(double error, int digits) {
  return rounded_ulp_text(error, digits, MPFR_RNDD);
}

std::string power_text(double figure, Rounding rounding) {
  Real tenths(64, figure);
  mpfr_log2(tenths, tenths, mpfr_mode(rounding));
  mpfr_mul_ui(tenths.get(), tenths.get(), 10, mpfr_mode(rounding));
  return fmt::format("2^{}", static_cast<double>(mpfr_get_si(tenths, mpfr_mode(rounding))) / 10);
}

/// A tiny bound that was given as a power of two is shown as one.
static std::string tolerance_text(double bound) {
  const bool is_power =
      bound > 0 && bound < 0x1p-30 && bound == std::exp2(std::round(10 * std::log2(bound)) / 10);
  return is_power ? power_text(bound, Rounding::nearest) : fmt::format("{}", bound);
}

std::string mode_text(Mode mode) {
  constexpr std::array<std::string_view, 4> words{"to nearest", "upward", "downward",
                                                  "toward zero"};
  const std::string rounding(words[static_cast<std::size_t>(mode.rounding)]);
  return mode.denormals == Denormals::ieee ? rounding
                                           : fmt::format("{}, {}", rounding, name(mode.denormals));
}

std::string library_text(const SubjectInfo& subject) {
  return subject.version.empty() ? subject.library : subject.library + ' ' + subject.version;
}

/// `per_order` follows the number of ULPs.
static std::string bounds_text(const Limit& limit, const std::string& per_order = "") {
  std::vector<std::string> parts;
  if (limit.correctly_rounded) parts.emplace_back("correct rounding");
  std::vector<std::string> bounds;
  if (limit.max_ulp != infinite_error) {
    constexpr std::array<std::string_view, 3> units{"ULP", "ULP by OpenCL's definition",
                                                    "ULP from the correctly rounded result"};
    bounds.push_back(fmt::format("{}{} {}", limit.max_ulp, per_order,
                                 units[static_cast<std::size_t>(limit.metric)]));
  }
  if (limit.max_abs != infinite_error)
    bounds.push_back(fmt::format("{} absolute", tolerance_text(limit.max_abs)));
  if (limit.max_rel != infinite_error)
    bounds.push_back(fmt::format("{} relative", tolerance_text(limit.max_rel)));
  if (!bounds.empty()) parts.push_back(fmt::format("{}", fmt::join(bounds, " or ")));
  if (parts.empty() && limit.is_set()) return "OpenCL's edge cases alone";
  return fmt::format("{}", fmt::join(parts, " and "));
}

std::string limit_text(const Limit& limit) {
  if (!limit.restricted) return bounds_text(limit);
  std::vector<std::string> parts;
  for (LimitPiece piece : limit.pieces) {
    if (!piece.is_used()) break;
    const double slope = std::exchange(piece.ulp_per_order, 0);
    const std::string growth =
        slope == 0 ? "" : fmt::format("+{}{}", slope, piece.by_size ? "*abs(x)" : "n");
    std::string& text =
        parts.emplace_back(piece.is_none ? "none" : bounds_text(limit.of(piece, 0), growth));
    if (piece.is_whole()) continue;
    text += fmt::format(" {}{} [{}, {}]", piece.by_ratio ? "for |x/n| " : "",
                        piece.outside ? "outside" : "inside", piece.low, piece.high);
  }
  return fmt::format("{}", fmt::join(parts, ", else "));
}

}  // namespace fpmath::inline subject
