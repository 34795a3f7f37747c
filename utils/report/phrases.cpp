#include "fpmath/utils/report/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdlib>

#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {

std::string call_text(const std::string& function, const Arguments& input,
                      const std::string& result) {
  if (input.empty()) return "";
  return fmt::format("{}({}){}{}", function, fmt::join(input, ", "), result.empty() ? "" : " = ",
                     result);
}

std::string count_text(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string stored_mode_text(const std::string& rounding, const std::string& denormals) {
  std::string text = rounding;
  for (const Rounding known : all_roundings) {
    if (rounding == name(known)) text = mode_text({known});
  }
  return denormals.empty() || denormals == name(Denormals::ieee) ? text : text + ", " + denormals;
}

std::string stored_limit_text(const StoredLimit& stored) {
  if (!stored.text.empty()) return stored.text;
  Limit limit{.max_ulp = stored.max_ulp,
              .correctly_rounded = stored.correctly_rounded,
              .max_abs = stored.max_abs.value_or(infinite_error),
              .max_rel = stored.max_rel.value_or(infinite_error)};
  for (const Metric metric : {Metric::opencl, Metric::steps}) {
    if (stored.ulp == name(metric)) limit.metric = metric;
  }
  const bool outside = !stored.outside.empty();
  const auto& ends = outside ? stored.outside : stored.inside;
  if (ends.size() != 2) return limit_text(limit);
  return fmt::format("{} {} [{}, {}]", limit_text(limit), outside ? "outside" : "inside",
                     std::strtod(ends[0].c_str(), nullptr), std::strtod(ends[1].c_str(), nullptr));
}

std::string largest_ulp_text(const Accuracy& row, double error, int digits) {
  return is_complete(row) || std::isinf(error) ? ulp_text(error, digits)
                                               : "≥" + least_ulp_text(error, digits);
}

std::string largest_text(const Accuracy& row, double error) {
  return is_complete(row) || std::isinf(error) ? decimal(Real(53, error), 3, MPFR_RNDU)
                                               : "≥" + decimal(Real(53, error), 3, MPFR_RNDD);
}

std::string cell_text(const Accuracy& row) {
  if (row.inputs <= row.undecided) return "none";
  std::string figure = largest_ulp_text(row, row.max_ulp, 3);
  if (row.max_ulp < 0.1 || row.max_ulp > 99.9) return figure;
  // Trailing zeros keep a column aligned.
  if (figure.find('.') == std::string::npos) figure += '.';
  const std::size_t first = figure.find_first_of("0123456789");
  const std::size_t size = first + (figure[first] == '0' ? 5 : 4);
  if (figure.size() < size) figure.resize(size, '0');
  return figure;
}

std::string time_text(double nanoseconds) {
  for (const char* unit : {"ns", "us", "ms"}) {
    if (nanoseconds < 999.5) return fmt::format("{:.3g} {}", nanoseconds, unit);
    nanoseconds /= 1000;
  }
  return fmt::format("{:.3g} s", nanoseconds);
}

}  // namespace fpmath::report
