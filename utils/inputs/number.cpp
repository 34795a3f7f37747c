#include "fpmath/utils/inputs/number.h"

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {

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
  if (word == "snan" || word == "+snan" || word == "-snan") {
    if (!info.has_infinity) return parse_number(sign != 0 ? "-nan" : "nan", type);
    return sign | info.infinity() | info.min_normal() >> 2;
  }
  std::optional<Real> value = parse_real(word);
  if (!value && (word.ends_with('f') || word.ends_with('l'))) {
    value = parse_real(word.substr(0, word.size() - 1));
  }
  if (!value) return std::nullopt;
  const Encoding encoding = line.encoding(line.round(*value, rounding));
  if (mpfr_number_p(*value) != 0) return encoding;
  if (info.specials == Specials::none) return std::nullopt;
  return sign | encoding;
}

}  // namespace fpmath::inline inputs
