#include "fpmath/utils/inputs/notation.h"

#include <algorithm>
#include <cctype>

#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

struct HexWord {
  bool prefixed;
  /// Empty if the text is something else.
  std::string_view digits;
};

HexWord hex_word(std::string_view text) {
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  // C's integer suffixes.
  if (prefixed) text = text.substr(0, text.find_last_not_of("uUlL") + 1).substr(2);
  const bool hex = std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
  return {prefixed, hex ? text : ""};
}

std::size_t encoding_digits(Type type) {
  return std::max((type.is_integer() ? type.width() : layout_of(type.format()).width) / 4, 2);
}

/// Such as 16777216, or in a narrow format 1e10. It has no leading zero, and nor has its exponent.
bool is_everyday_decimal(std::string_view text) {
  const std::vector<std::string> parts = split_words(text, "eE");
  const auto is_decimal = [](const std::string& part) {
    return part[0] != '0' && part.find_first_not_of("0123456789") == std::string::npos;
  };
  return std::ranges::all_of(parts, is_decimal) && parts.size() <= (text.size() <= 4 ? 2 : 1) &&
         parse_real(std::string(text));
}

Encoding parse_encoding(std::string_view text, Type type) {
  const auto [prefixed, digits] = hex_word(text);
  const std::size_t all = encoding_digits(type);
  // Leading zeros may be left out after 0x, unless that leaves a narrower format's encoding.
  const bool shortened = prefixed && !digits.empty() && digits.size() < all && digits.size() != 4 &&
                         digits.size() != 8 && digits.size() != 16;
  if (digits.size() != all && !shortened) {
    throw Error("'{}' is not an encoding of {}, which has {} hex digits", excerpt(text),
                type.name(), all);
  }
  Encoding bits = 0;
  for (const unsigned char c : digits)
    bits = 16 * bits + (c <= '9' ? c - '0' : std::tolower(c) - 'a' + 10);
  if (type.width() < 8 && bits >> type.width() != 0)
    throw Error("'{}' is not an encoding of {}, which has {} bits", text, type.name(),
                type.width());
  return type.is_integer() ? bits : layout_of(type.format()).from_memory(bits);
}

}  // namespace

bool may_be_encoding(std::string_view text, Type type) {
  return !type.is_integer() && hex_word(text).digits.size() == encoding_digits(type);
}

void require_plain_number(std::string_view text, Type type) {
  if (!may_be_encoding(text, type) || is_everyday_decimal(text)) return;
  throw Error(
      "'{}' may be an encoding of {}: give --encodings if it is, or write the number with a point",
      text, type.name());
}

Encoding parse_argument(std::string_view text, Type type, Notation notation) {
  if (notation == Notation::encodings && (!type.is_integer() || hex_word(text).prefixed)) {
    return parse_encoding(text, type);
  }
  require_plain_number(text, type);
  if (const auto number = parse_number(text, type)) return *number;
  throw Error("'{}' is not a {} number", excerpt(text), type.name());
}

}  // namespace fpmath::inline inputs
