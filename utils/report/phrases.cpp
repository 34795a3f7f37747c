#include "fpmath/utils/report/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

std::string called_as_text(const Origin& origin) {
  if (origin.signature.empty()) return "";
  return fmt::format("\n  called as {}{}", origin.signature,
                     origin.signature_assumed ? ", which was assumed; see --signature" : "");
}

std::string largest_text(const Accuracy& row, std::optional<double> error,
                         const std::string& wide) {
  if (!error) return "";
  if (!wide.empty()) return "≥" + wide_text(wide, 3);
  if (!row.pair_format.empty() && std::isfinite(*error) && *error > 0)
    return is_complete(row) ? power_text(*error) : "≥" + power_text(*error, Rounding::down);
  return is_complete(row) || std::isinf(*error) ? decimal(Real(53, *error), 3, MPFR_RNDU)
                                                : "≥" + decimal(Real(53, *error), 3, MPFR_RNDD);
}

}  // namespace

std::string call_text(const std::string& function, const Arguments& input,
                      const std::string& result) {
  if (input.empty()) return "";
  return fmt::format("{}{}({}){}{}", function, spells_formula(function) ? " at " : "",
                     fmt::join(input, ", "), result.empty() ? "" : " = ", result);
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

std::string provenance_text(const Origin& origin) {
  const bool on_host = describes_host(origin.target);
  std::string text = "  " + origin.symbol + (on_host ? "" : " on " + origin.target);
  if (!origin.file.empty()) text += ", from " + origin.file;
  if (!origin.build_id.empty()) text += fmt::format(" (build {:.12})", origin.build_id);
  if (on_host)
    text += fmt::format("\n  host {}; only the code path taken here was tested", origin.target);
  text += called_as_text(origin);
  if (!origin.load_effect.empty()) {
    text += fmt::format("\n  warning: loading it {}, so it was called in that mode",
                        origin.load_effect);
  }
  return text + '\n';
}

std::string crash_text(const Crash& crash) {
  return fmt::format("{}, {}, {}: {}{}\n  again: {}\n", call_text(crash.function, crash.input),
                     crash.library_and_version(), stored_mode_text(crash.rounding, crash.denormals),
                     crash.cause, called_as_text(crash), crash.again);
}

std::string not_judged_text(const Document& document) {
  if (document.not_judged.empty()) return "";
  std::string text = std::ranges::any_of(document.not_judged, &NotJudged::fails)
                         ? "\nNot judged, so the run fails:\n"
                         : "\nNot judged:\n";
  for (const NotJudged& one : document.not_judged)
    text += fmt::format("  {}, {}: {}\n", one.function, one.library, one.cause);
  return text;
}

std::string wide_text(const std::string& figure, int digits) {
  const std::optional<Real> value = parse_real(figure);
  return value ? decimal(*value, digits, MPFR_RNDD) : figure;
}

std::string largest_ulp_text(const Accuracy& row, double error, int digits,
                             const std::string& wide) {
  if (!wide.empty()) return "≥" + wide_text(wide, digits);
  return is_complete(row) || std::isinf(error) ? ulp_text(error, digits)
                                               : "≥" + least_ulp_text(error, digits);
}

std::string absolute_text(const Accuracy& row) {
  return largest_text(row, row.max_abs, row.wide_max_abs);
}

std::string relative_text(const Accuracy& row) {
  return largest_text(row, row.max_rel, row.wide_max_rel);
}

std::string cell_text(const Accuracy& row) {
  if (row.judged() == 0) return "none";
  const double error = row.largest_ulp();
  std::string figure = largest_ulp_text(row, error, 3, row.wide_max_ulp);
  if (error < 0.1 || error > 99.9) return figure;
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
