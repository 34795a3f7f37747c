// The instruction sets of vector math libraries.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "fpmath/math/fp/format.h"

namespace fpmath::inline subject {

struct VectorIsa {
  /// The variant's name, as in `libmvec:avx2`.
  std::string_view name;
  std::size_t bytes;
  /// The longest vector of integers or pointers that one of its registers passes.
  std::size_t integer_bytes;
  /// The letter of the vector function ABI, or 0 where it has none.
  char abi_letter;
  std::string_view sleef_suffix;
  bool (*is_present)();

  [[nodiscard]] std::size_t lanes(FormatId format) const {
    return bytes / ((layout_of(format).width + 7) / 8);
  }
};

/// This architecture's instruction sets, from the oldest.
[[nodiscard]] std::span<const VectorIsa> vector_isas();

/// The scalar instruction set, with the features by which glibc and others choose a variant.
[[nodiscard]] std::string scalar_target();

/// Whether the processor has fused multiply-add instructions.
[[nodiscard]] bool cpu_has_fma();

}  // namespace fpmath::inline subject
