// The type of one argument or one result.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/math/fp/format.h"
#include "fpmath/utils/oracle/types/real.h"

namespace fpmath::inline oracle {

/// A number's encoding (see `FormatLayout`), or an integer in two's complement of its own width.
/// That of a pair holds its first number's in the low half, and its second's in the high one.
using Encoding = UInt128;

/// The format of C's `long double` on this machine.
inline constexpr FormatId long_double_format =
    __LDBL_MANT_DIG__ == 64 ? FormatId::x87 : FormatId::binary128;

/// "binary32", "bfloat16" and so on.
[[nodiscard]] constexpr std::string_view name(FormatId format) { return layout_of(format).name; }

/// The number that `encoding` stands for. One that a double cannot hold is rounded to odd.
[[nodiscard]] double decode(FormatId format, Encoding encoding);

enum class Integer : std::uint8_t {
  none,
  int8,
  int16,
  int32,
  int64,
  long_long,
  uint8,
  uint16,
  uint32,
  uint64
};

/// The kinds of value that a function's special cases tell apart, as bits of a set.
enum Classes : std::uint16_t {
  no_class = 0,
  plus_zero = 1,
  minus_zero = 2,
  plus_one = 4,
  minus_one = 8,
  /// Finite, and neither zero nor one.
  plus_other = 16,
  minus_other = 32,
  plus_infinity = 64,
  minus_infinity = 128,
  quiet_nans = 256,
  signaling_nans = 512,
  zeros = plus_zero | minus_zero,
  nonzero_finite = plus_one | minus_one | plus_other | minus_other,
  infinities = plus_infinity | minus_infinity,
  nans = quiet_nans | signaling_nans,
  any_class = 1023,
};

[[nodiscard]] constexpr Classes operator|(Classes a, Classes b) {
  return static_cast<Classes>(unsigned{a} | b);
}

[[nodiscard]] Classes class_of(double value);

/// A format, an integer type, or a *pair*: two numbers of one format that stand for their exact
/// sum. Only a result can be a pair.
class Type {
 public:
  constexpr Type(FormatId format = FormatId::binary64)
      : format_(format), width_(layout_of(format).encoding_width()) {}
  constexpr Type(Integer integer) : integer_(integer), width_(width_of(integer)) {}
  /// `format` is binary32 or binary64.
  [[nodiscard]] static constexpr Type pair_of(FormatId format) {
    Type pair(format);
    pair.is_pair_ = true;
    pair.width_ *= 2;
    return pair;
  }

  [[nodiscard]] constexpr bool is_integer() const { return integer_ != Integer::none; }
  [[nodiscard]] constexpr bool is_unsigned() const { return integer_ >= Integer::uint8; }
  [[nodiscard]] constexpr bool is_pair() const { return is_pair_; }
  /// For an integer type, binary128, which holds all of its values. For a pair, that of its
  /// numbers.
  [[nodiscard]] constexpr FormatId format() const { return format_; }
  /// The bits of an encoding.
  [[nodiscard]] constexpr int width() const { return width_; }
  /// The size of an array's element.
  [[nodiscard]] constexpr std::size_t bytes() const {
    return width() > 64 ? 16 : (width() + 7) / 8;
  }

  /// The significant bits. A pair counts as twice its format.
  [[nodiscard]] constexpr int precision() const {
    return is_integer() ? width() : layout_of(format_).precision * (is_pair_ ? 2 : 1);
  }
  /// The exponent of the ULP of a value in [2^binade, 2^(binade+1)). An integer's ULP is 1.
  [[nodiscard]] constexpr int ulp_exponent(int binade) const {
    const FormatLayout layout = layout_of(format_);
    return is_integer() ? 0
                        : std::max(binade + 1 - precision(), layout.emin - layout.fraction_width());
  }
  /// An error is relative to the exact value, or to 2 to this power if that is larger.
  [[nodiscard]] constexpr int least_size_exponent() const {
    return is_integer() ? 0 : layout_of(format_).emin;
  }

  /// Such as "binary32" or "int".
  [[nodiscard]] std::string_view name() const;
  /// As options, reports and the batch protocol spell it: "binary32", "int32" or "double-double".
  [[nodiscard]] std::string_view format_name() const;
  /// Such as "float" or "int". The 8-bit formats have none, and give that of their encodings.
  [[nodiscard]] std::string_view c_name() const;

  /// Element `index` of an array.
  [[nodiscard]] Encoding load(const void* array, std::size_t index = 0) const {
    Encoding bits = 0;
    copy_element(&bits, static_cast<const char*>(array) + index * bytes());
    return format_ == FormatId::x87 ? layout_of(FormatId::x87).from_memory(bits) : bits;
  }
  void store(Encoding encoding, void* array, std::size_t index = 0) const {
    if (format_ == FormatId::x87) encoding = layout_of(FormatId::x87).to_memory(encoding);
    copy_element(static_cast<char*>(array) + index * bytes(), &encoding);
  }

  /// The value of an integer's encoding.
  [[nodiscard]] constexpr Int128 integer_value(Encoding encoding) const {
    const bool negative = !is_unsigned() && encoding >> (width() - 1) != 0;
    return static_cast<Int128>(encoding) - (negative ? Int128{1} << width() : 0);
  }
  /// An integer type's least and greatest value.
  [[nodiscard]] constexpr Int128 least() const { return is_unsigned() ? 0 : ~greatest(); }
  [[nodiscard]] constexpr Int128 greatest() const {
    return (Int128{1} << (width() - (is_unsigned() ? 0 : 1))) - 1;
  }
  /// The encodings of a pair's two numbers.
  [[nodiscard]] constexpr std::array<Encoding, 2> halves(Encoding encoding) const {
    const Encoding second = encoding >> width() / 2;
    return {encoding - (second << width() / 2), second};
  }
  /// Sets `x`, which has at least `exact_precision()` bits. A NaN keeps only its sign.
  void set_exactly(mpfr_ptr x, Encoding encoding) const;
  [[nodiscard]] constexpr int exact_precision() const {
    // A pair's bits may lie anywhere in its format's range.
    if (is_pair_) return layout_of(format_).emax - layout_of(format_).emin + precision();
    return width() > 64 ? 113 : 64;
  }
  [[nodiscard]] Real exact(Encoding encoding) const;
  /// The value as a double, rounded to odd if it must be.
  [[nodiscard]] double approximate(Encoding encoding) const;

  [[nodiscard]] Classes class_of(Encoding encoding) const {
    return fpmath::class_of(approximate(encoding));
  }
  [[nodiscard]] bool is_nan(Encoding encoding) const { return (class_of(encoding) & nans) != 0; }
  /// The encoding with a subnormal number replaced by the zero of its sign.
  [[nodiscard]] Encoding flushed(Encoding encoding) const;

  /// Text that reads back exactly, but for a NaN's payload: a hex float, or a decimal integer.
  /// A pair is such as "(0x1p+0, -0x1p-60)".
  [[nodiscard]] std::string text(Encoding encoding) const;
  /// `text`, with the payload of a NaN that is not the usual one: such as "-snan(0x1)".
  [[nodiscard]] std::string argument_text(Encoding encoding) const;
  /// The bits below a NaN's quiet bit. There is none for a number, nor for the NaNs that are read
  /// from "nan" and "snan".
  [[nodiscard]] std::optional<Encoding> unusual_payload(Encoding encoding) const;
  /// The bits in memory, such as "0x3f800000".
  [[nodiscard]] std::string bits_text(Encoding encoding) const;
  /// In decimal, with enough digits to tell it from its neighbours.
  [[nodiscard]] std::string decimal_text(Encoding encoding) const;

  friend constexpr bool operator==(Type, Type) = default;

 private:
  static constexpr std::uint8_t width_of(Integer integer) {
    using enum Integer;
    return integer == int8 || integer == uint8     ? 8
           : integer == int16 || integer == uint16 ? 16
           : integer == int32 || integer == uint32 ? 32
                                                   : 64;
  }

  /// Both architectures are little-endian. Constant sizes make plain moves.
  void copy_element(void* to, const void* from) const {
    switch (bytes()) {
      case 1: std::memcpy(to, from, 1); break;
      case 2: std::memcpy(to, from, 2); break;
      case 4: std::memcpy(to, from, 4); break;
      case 8: std::memcpy(to, from, 8); break;
      default: std::memcpy(to, from, 16);
    }
  }

  FormatId format_ = FormatId::binary128;
  Integer integer_ = Integer::none;
  std::uint8_t width_;
  bool is_pair_ = false;
};

/// Calls `visitor` with an unsigned integer of the size of the type's elements.
template <typename Visitor>
void visit_size(Type type, const Visitor& visitor) {
  switch (type.bytes()) {
    case 1: return visitor(std::uint8_t{});
    case 2: return visitor(std::uint16_t{});
    case 4: return visitor(std::uint32_t{});
    case 8: return visitor(std::uint64_t{});
    default: return visitor(UInt128{});
  }
}

/// One type for each `format_name`.
[[nodiscard]] std::vector<Type> all_types();

}  // namespace fpmath::inline oracle
