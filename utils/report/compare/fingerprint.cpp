#include "fpmath/utils/report/compare/fingerprint.h"

#include <algorithm>
#include <bit>

#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// The only x in [first, last] with weight * x = moment modulo 2^32.
std::optional<std::uint64_t> only_solution(std::uint32_t weight, std::uint32_t moment,
                                           std::uint64_t first, std::uint64_t last) {
  const int twos = std::countr_zero(weight);
  if (weight == 0 || std::countr_zero(moment) < twos) return std::nullopt;
  const std::uint32_t odd = weight >> twos;
  // An odd number is its own inverse to 3 bits, and each of Newton's steps doubles that.
  std::uint32_t inverse = odd;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  const std::uint32_t root = (moment >> twos) * inverse;
  const std::uint64_t period = std::uint64_t{1} << (32 - twos);
  const std::uint64_t x = first + (root - first) % period;
  if (x > last || x + period <= last) return std::nullopt;
  return x;
}

std::optional<FormatId> format_with_fingerprints(std::string_view format) {
  for (const FormatId id : all_formats) {
    if (fpmath::name(id) == format && layout_of(id).width <= 32) return id;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> changed_input(std::string_view format, const Binade& before,
                                         const Binade& after) {
  const auto id = format_with_fingerprints(format);
  if (!id) return std::nullopt;
  const std::uint32_t weight = after.sums()[0] - before.sums()[0];
  const std::uint32_t moment = after.sums()[1] - before.sums()[1];
  // Each misrounded result has an odd weight.
  const auto [fewer, more] = std::minmax(before.misrounded, after.misrounded);
  if (more - fewer != weight % 2) return std::nullopt;

  const auto from = parse_number(after.from, *id);
  const auto to = parse_number(after.to, *id);
  if (!from || !to) return std::nullopt;
  const FormatLayout info = layout_of(*id);
  auto first = static_cast<std::uint64_t>(std::min(*from, *to));
  auto last = static_cast<std::uint64_t>(std::max(*from, *to));
  if ((last & ~info.sign_mask()) > info.infinity()) {
    // The text of a NaN lacks its payload.
    first &= ~(info.min_normal() - 1);
    last |= info.min_normal() - 1;
  }
  const auto x = only_solution(weight, moment, first, last);
  if (!x) return std::nullopt;
  return Type(*id).argument_text(*x);
}

}  // namespace fpmath::report
