// A function's type as its compiler saw it, reduced to what matters for calling it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/oracle/types/type.h"

namespace fpmath::inline subject {

/// A parameter's type, or the returned one. A struct with one member stands for that member.
struct DeclaredType {
  /// A `pair` is a struct of two floats or of two doubles.
  enum class Kind : std::uint8_t {
    nothing,
    floating,
    signed_integer,
    unsigned_integer,
    pair,
    other
  };

  /// Of one number: the element of a vector, a part of a complex number, or what is pointed to.
  Kind kind = Kind::nothing;
  std::size_t bytes = 0;
  FormatId format{};
  bool complex = false;
  /// 0 unless it is a SIMD vector.
  std::size_t vector_bytes = 0;
  /// A reference is one too.
  bool pointer = false;
  /// Whether what it points to is const.
  bool constant = false;
  /// Whether it is complex, and its name leaves open whether `format` is x87 or binary128.
  bool is_format_open = false;

  [[nodiscard]] bool is_integer() const {
    return kind == Kind::signed_integer || kind == Kind::unsigned_integer;
  }
};

struct Prototype {
  DeclaredType returned;
  /// A span gives two: its pointer and its length.
  std::vector<DeclaredType> parameters;
  /// Such as "void(const float*, float*, size_t)".
  std::string text;
  /// Whether it belongs to a function of an unrelated name at the same address.
  bool of_alias = false;
};

}  // namespace fpmath::inline subject
