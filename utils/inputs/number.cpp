#include "fpmath/utils/inputs/number.h"

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/types/dyadic.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

/// The whole number in the brackets of a word such as "nan(0x1)". Those of "nan(ind)" have none.
std::optional<Encoding> payload_in(const std::string& word) {
  const std::size_t open = word.find('(');
  if (open == std::string::npos || !word.ends_with(')')) return std::nullopt;
  const std::optional<Real> value = parse_real(word.substr(open + 1, word.size() - open - 2));
  if (!value || mpfr_integer_p(*value) == 0 || mpfr_signbit(value->get()) != 0 ||
      mpfr_cmp_ui_2exp(*value, 1, 112) >= 0) {
    return std::nullopt;
  }
  return static_cast<Encoding>(integer_of(Dyadic(*value)));
}

}  // namespace

std::optional<Real> parse_literal(const std::string& text) {
  std::optional<Real> value = parse_real(text);
  if (value || text.empty() || text.find_last_of("fFlL") != text.size() - 1) return value;
  return parse_real(text.substr(0, text.size() - 1));
}

std::optional<Encoding> parse_number(std::string_view text, Type type, Rounding rounding) {
  const NumberLine line(type);
  const FormatLayout& info = line.info();
  const std::string word = lower_case(text);
  if (type.is_integer()) {
    const std::optional<Real> value = parse_real(word);
    if (!value || mpfr_equal_p(*value, line.exact(line.round(*value))) == 0) return std::nullopt;
    return line.encoding(line.round(*value));
  }
  const Encoding sign = word.starts_with('-') ? info.sign_mask() : 0;
  const std::string_view size = std::string_view(word).substr(word.find_first_of("+-") == 0);
  if (size.starts_with("nan(") || size.starts_with("snan(")) {
    if (const std::optional<Encoding> payload = payload_in(word); payload && info.has_infinity) {
      // As strtod does, it drops the bits that do not fit.
      const Encoding quiet_bit = info.min_normal() >> 1;
      const Encoding fraction = (*payload & (quiet_bit - 1)) | (size[0] == 's' ? 0 : quiet_bit);
      return fraction != 0 ? std::optional(sign | info.infinity() | fraction) : std::nullopt;
    }
  }
  if (size == "snan") {
    if (!info.has_infinity) return parse_number(sign != 0 ? "-nan" : "nan", type);
    return sign | info.infinity() | info.min_normal() >> 2;
  }
  const std::optional<Real> value = parse_literal(word);
  if (!value) return std::nullopt;
  const Encoding encoding = line.encoding(line.round(*value, rounding));
  if (mpfr_number_p(*value) != 0) return encoding;
  if (info.specials == Specials::none) return std::nullopt;
  return sign | encoding;
}

}  // namespace fpmath::inline inputs
