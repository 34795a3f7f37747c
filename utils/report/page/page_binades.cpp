#include "fpmath/utils/report/page/page_binades.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/report/phrases.h"

namespace fpmath::report {
namespace {

std::string exponent_word(const std::string& number) {
  const std::optional<Real> value = parse_real(number);
  if (!value || !mpfr_number_p(value->get())) return "n";
  return mpfr_zero_p(value->get()) ? "z" : std::to_string(mpfr_get_exp(value->get()) - 1);
}

bool is_negative(const Binade& binade) { return binade.from.starts_with('-'); }

/// Binades are in the order of their encodings, in which negative integers rise, and other
/// negative numbers fall.
void absorb(Binade& group, const Binade& next) {
  const bool falls = is_negative(next) && next.to.find_first_of("xn") != std::string::npos;
  (falls ? group.from : group.to) = falls ? next.from : next.to;
  group.inputs += next.inputs;
  group.misrounded += next.misrounded;
  if (next.max_ulp <= group.max_ulp) return;
  group.max_ulp = next.max_ulp;
  group.worst_input = next.worst_input;
}

bool surely_breaks(const Accuracy& row, const Binade& binade) {
  if (!row.limit || row.over_limit == 0) return false;
  const StoredLimit& limit = *row.limit;
  if (is_in_plain_ulps(limit)) return binade.max_ulp > limit.max_ulp;
  return limit.correctly_rounded && is_uniform(limit) && binade.misrounded > 0;
}

}  // namespace

std::string packed_binades(const Accuracy& row, std::size_t stride) {
  std::vector<Binade> groups;
  std::size_t members = 0;
  for (const Binade& binade : row.binades) {
    if (binade.worst_input.empty()) continue;
    if (groups.empty() || members == stride || is_negative(binade) != is_negative(groups.back())) {
      groups.push_back(binade);
      members = 1;
    } else {
      absorb(groups.back(), binade);
      ++members;
    }
  }
  std::string packed;
  for (const Binade& group : groups) {
    const bool negative = is_negative(group);
    packed +=
        fmt::format("{} {} {} {} {} {} {} {}\n", negative ? '-' : '+',
                    exponent_word(negative ? group.to : group.from),
                    exponent_word(negative ? group.from : group.to),
                    largest_ulp_text(row, group.max_ulp, 4), surely_breaks(row, group) ? '!' : '.',
                    group.misrounded, group.inputs, fmt::join(group.worst_input, " "));
  }
  return packed;
}

}  // namespace fpmath::report
