#include "fpmath/utils/report/schema/wide_figures.h"

namespace fpmath::report {
namespace {

/// Rounded down, since another input may have a larger error.
std::string lower_bound_text(const Real& figure) { return decimal(figure, 9, MPFR_RNDD); }

}  // namespace

std::string wide_ulps(const Operation& operation, const Worst& worst, Rounding rounding) {
  if (is_below_overflow(worst.error)) return "";
  const std::optional<WideError> error = wide_error(operation, worst.at, rounding);
  return error ? lower_bound_text(error->ulps) : "";
}

std::string widen_measure(const Operation& operation, const Row& row, Real WideError::* measure,
                          Worst& largest) {
  // Both measures are made from the error in ULPs, so they are wrong if that has overflowed.
  const double ulps = row.tally.worst.error;
  if (ulps == 0 || (fits_double(largest.error) && is_below_overflow(ulps))) return "";
  if (ulps == infinite_error && wide_ulps(operation, row.tally.worst, row.mode.rounding).empty())
    return "";
  const std::optional<WideError> own = wide_error(operation, largest.at, row.mode.rounding);
  if (!own) return "";
  Real figure = (*own).*measure;
  for (const Subtotal& binade : row.binades) {
    constexpr mpfr_prec_t quick_bits = 4096;
    const Worst& worst = binade.tally.worst;
    if (mpfr_inf_p(figure.get()) || worst.error <= 0) continue;
    const auto other = wide_error(operation, worst.at, row.mode.rounding, quick_bits);
    if (!other || mpfr_lessequal_p((*other).*measure, figure) != 0) continue;
    figure = (*other).*measure;
    largest.at = worst.at;
  }
  largest.error = mpfr_get_d(figure, MPFR_RNDN);
  return mpfr_inf_p(figure.get()) ? "" : lower_bound_text(figure);
}

}  // namespace fpmath::report
