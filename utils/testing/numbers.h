// How the matchers see a test's values: as plain numbers, each with a type and an address.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>

#include "fpmath/math/fp/format.h"

// GCC 12 has _Float16 in C++ only for x86-64.
#if defined(__FLT16_MANT_DIG__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ > 12)
#define FPMATH_HAS_FLOAT16
#endif

namespace fpmath::testing {

/// `Type` is the `Format` whose bits a T holds. Specialise it for a number class of your own.
template <typename T>
struct FormatOf {};
template <Format F>
struct FormatOf<F> {
  using Type = F;
};
template <>
struct FormatOf<long double> {
  using Type = std::conditional_t<__LDBL_MANT_DIG__ == 64, Float80, Float128>;
};
#if defined(FPMATH_HAS_FLOAT16)
template <>
struct FormatOf<_Float16> : FormatOf<Float16> {};
#endif
#if defined(__BFLT16_MANT_DIG__) || __clang_major__ >= 17
template <>
struct FormatOf<__bf16> : FormatOf<BFloat16> {};
#endif
#if defined(__SIZEOF_FLOAT128__)
template <>
struct FormatOf<__float128> : FormatOf<Float128> {};
#endif
#if __GNUC__ > 12
template <>
struct FormatOf<_Float128> : FormatOf<Float128> {};
#endif

template <typename T>
concept Floating = requires { typename FormatOf<T>::Type; };

namespace mpfr {

template <Floating T>
struct BinaryInput {
  using Type = T;
  T x;
  T y;
};

template <Floating T>
struct TernaryInput {
  using Type = T;
  T x;
  T y;
  T z;
};

/// The results of `frexp` or `remquo`.
template <Floating T>
struct BinaryOutput {
  T f;
  int i;
};

}  // namespace mpfr

namespace detail {

/// A floating-point number or an integer in memory.
struct Number {
  /// Nothing for an integer.
  std::optional<FormatId> format;
  bool is_unsigned;
  std::size_t bytes;
  void* address;
};

/// The numbers in some objects, which outlive this. A complex number is two, the real part first.
class Numbers {
 public:
  Numbers() = default;  // NOLINT(*-member-init)
  template <typename T>
  explicit Numbers(T* object) {  // NOLINT(*-member-init)
    add(*object);
  }

  template <typename T>
  void add(T& x) {
    if constexpr (Floating<T>) {
      push(FormatTraits<typename FormatOf<T>::Type>::id, false, x);
    } else if constexpr (std::integral<T>) {
      push({}, std::is_unsigned_v<T>, x);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([this](auto&... member) { (this->add(member), ...); }, x);
    } else if constexpr (requires { x.imag(); }) {
      add_parts<typename T::value_type>(&x);
    } else {
      static_assert(!std::is_class_v<T>, "the matchers do not know this type's format");
      using Part = std::remove_reference_t<decltype(__real__ x)>;
      static_assert(sizeof x == 2 * sizeof(Part), "the matchers do not know this type's format");
      add_parts<Part>(&x);
    }
  }
  template <typename T>
  void add(mpfr::BinaryInput<T>& all) {
    add(all.x);
    add(all.y);
  }
  template <typename T>
  void add(mpfr::TernaryInput<T>& all) {
    add(all.x);
    add(all.y);
    add(all.z);
  }
  template <typename T>
  void add(mpfr::BinaryOutput<T>& all) {
    add(all.f);
    add(all.i);
  }

  [[nodiscard]] std::span<const Number> all() const { return {numbers_.data(), count_}; }

 private:
  /// It sets each field in place: copying a `Number` that was just written would stall.
  template <typename T>
  void push(std::optional<FormatId> format, bool is_unsigned, T& x) {
    Number& number = numbers_.at(count_++);
    number.format.reset();
    if (format) number.format.emplace(*format);
    number.is_unsigned = is_unsigned;
    number.bytes = sizeof x;
    number.address = &x;
  }

  template <typename Part>
  void add_parts(void* complex) {
    add(static_cast<Part*>(complex)[0]);
    add(static_cast<Part*>(complex)[1]);
  }

  /// Clearing them would take a third of a quick match's time.
  std::array<Number, 4> numbers_;
  std::size_t count_ = 0;
};

}  // namespace detail
}  // namespace fpmath::testing
