#include "fpmath/utils/oracle/types/type.h"

#include <fmt/format.h>

#include "fpmath/math/fp/bits.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline oracle {

double decode(FormatId format, Encoding encoding) {
  return visit_any_format(format,
                          [&]<Format F>(F) { return FPBits<F>::from_bits(encoding).to_double(); });
}

std::string_view Type::name() const { return is_integer() ? c_name() : format_name(); }

std::string_view Type::format_name() const {
  // In the order of `Integer`.
  constexpr std::array<std::string_view, 10> integers{
      "", "int8", "int16", "int32", "int64", "int64", "uint8", "uint16", "uint32", "uint64"};
  if (is_pair_) return format_ == FormatId::binary32 ? "float-float" : "double-double";
  return is_integer() ? integers[static_cast<std::size_t>(integer_)] : fpmath::name(format_);
}

std::vector<Type> all_types() {
  using enum Integer;
  std::vector<Type> types(all_formats.begin(), all_formats.end());
  types.insert(types.end(), {int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                             Type::pair_of(FormatId::binary32), Type::pair_of(FormatId::binary64)});
  return types;
}

std::string_view Type::c_name() const {
  if (is_pair_)
    return format_ == FormatId::binary32 ? "struct { float hi, lo; }" : "struct { double hi, lo; }";
  switch (integer_) {
    case Integer::int8: return "signed char";
    case Integer::int16: return "short";
    case Integer::int32: return "int";
    case Integer::int64: return "long";
    case Integer::long_long: return "long long";
    case Integer::uint8: return "unsigned char";
    case Integer::uint16: return "unsigned short";
    case Integer::uint32: return "unsigned";
    case Integer::uint64: return "unsigned long";
    case Integer::none: break;
  }
  switch (format_) {
    case FormatId::binary16: return "_Float16";
    case FormatId::bfloat16: return "__bf16";
    case FormatId::binary32: return "float";
    case FormatId::binary64: return "double";
    case FormatId::x87: return "long double";
    case FormatId::binary128: return "_Float128";
    case FormatId::e4m3:
    case FormatId::e5m2:
    case FormatId::e4m3fnuz:
    case FormatId::e5m2fnuz:
    case FormatId::e2m1: break;
  }
  return "unsigned char";
}

void Type::set_exactly(mpfr_ptr x, Encoding encoding) const {
  if (is_pair_) {
    const auto [first, second] = halves(encoding);
    mpfr_add(x, Type(format_).exact(first), Type(format_).exact(second), MPFR_RNDN);
    return;
  }
  if (is_integer()) {
    const Int128 value = integer_value(encoding);
    mpfr_set_uj(x, static_cast<std::uint64_t>(value < 0 ? -value : value), MPFR_RNDN);
    mpfr_setsign(x, x, value < 0, MPFR_RNDN);
    return;
  }
  visit_any_format(format_, [&]<Format F>(F) {
    const auto bits = FPBits<F>::from_bits(encoding);
    if (bits.is_finite() && FormatTraits<F>::precision <= 64) {
      mpfr_set_ui_2exp(x, static_cast<std::uint64_t>(bits.significand()), bits.ulp_exponent(),
                       MPFR_RNDN);
    } else if (bits.is_finite()) {
      const UInt128 significand = bits.significand();
      mpfr_set_ui_2exp(x, static_cast<std::uint64_t>(significand >> 64), 64, MPFR_RNDN);
      mpfr_add_ui(x, x, static_cast<std::uint64_t>(significand), MPFR_RNDN);
      mpfr_mul_2si(x, x, bits.ulp_exponent(), MPFR_RNDN);
    } else if (bits.is_inf()) {
      mpfr_set_inf(x, 1);
    } else {
      mpfr_set_nan(x);
    }
    mpfr_setsign(x, x, bits.is_negative(), MPFR_RNDN);
  });
}

Real Type::exact(Encoding encoding) const {
  Real x(exact_precision());
  set_exactly(x, encoding);
  return x;
}

double Type::approximate(Encoding encoding) const {
  if (is_pair_) {
    const Real whole = exact(encoding);
    Real sum(53);
    round_to_odd(sum, mpfr_set(sum.get(), whole.get(), MPFR_RNDZ));
    return mpfr_get_d(sum, MPFR_RNDZ);
  }
  return is_integer() ? static_cast<double>(integer_value(encoding)) : decode(format_, encoding);
}

Classes class_of(double value) {
  const FPBits x(value);
  if (x.is_nan()) return x.is_signaling_nan() ? signaling_nans : quiet_nans;
  const Classes positive = x.is_zero()                                ? plus_zero
                           : x.is_inf()                               ? plus_infinity
                           : x.magnitude() == FPBits(1.0).magnitude() ? plus_one
                                                                      : plus_other;
  return static_cast<Classes>(x.is_negative() ? positive << 1 : positive);
}

Encoding Type::flushed(Encoding encoding) const {
  const FormatLayout layout = layout_of(format_);
  const bool small = !is_integer() && layout.magnitude(encoding) < layout.min_normal();
  return small ? layout.with_sign(0, encoding >= layout.sign_mask()) : encoding;
}

std::string Type::text(Encoding encoding) const {
  if (is_pair_) {
    const auto [first, second] = halves(encoding);
    return fmt::format("({}, {})", Type(format_).text(first), Type(format_).text(second));
  }
  if (is_integer()) return fmt::format("{}", integer_value(encoding));
  if (width() <= 64 || (class_of(encoding) & nonzero_finite) == 0) {
    return hex(decode(format_, encoding));
  }
  return hex_digits(exact(encoding), 28);
}

std::string Type::argument_text(Encoding encoding) const {
  const std::optional<Encoding> payload = unusual_payload(encoding);
  return payload ? fmt::format("{}({:#x})", text(encoding), *payload) : text(encoding);
}

std::optional<Encoding> Type::unusual_payload(Encoding encoding) const {
  if (is_integer() || is_pair_ || !is_nan(encoding)) return std::nullopt;
  const FormatLayout layout = layout_of(format_);
  if (!layout.has_infinity) return std::nullopt;
  const Encoding quiet_bit = layout.min_normal() >> 1;
  const Encoding payload = encoding & (quiet_bit - 1);
  const Encoding usual = (encoding & quiet_bit) != 0 ? 0 : quiet_bit >> 1;
  return payload != usual ? std::optional(payload) : std::nullopt;
}

std::string Type::bits_text(Encoding encoding) const {
  if (is_pair_) {
    const auto [first, second] = halves(encoding);
    return fmt::format("{} {}", Type(format_).bits_text(first), Type(format_).bits_text(second));
  }
  if (is_integer()) return fmt::format("0x{:0{}x}", encoding, width() / 4);
  const FormatLayout layout = layout_of(format_);
  return fmt::format("0x{:0{}x}", layout.to_memory(encoding), layout.width / 4);
}

std::string Type::decimal_text(Encoding encoding) const {
  if (is_integer()) return text(encoding);
  if (width() <= 64 && !is_pair_)
    return fmt::format("{:.{}g}", approximate(encoding), width() == 64 ? 17 : 9);
  return decimal(exact(encoding), 2 + precision() * 301 / 1000);
}

}  // namespace fpmath::inline oracle
