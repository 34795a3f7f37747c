// Calls a function through its address, so that no compiler can fold or replace the call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fpmath/utils/subject/batch.h"

namespace fpmath::inline subject {

/// Where a 16-bit number travels. The platform ABIs put `_Float16` and `__bf16` in
/// floating-point registers; a struct that holds the encoding goes in an integer register.
enum class NarrowRegister { floating, integer };

inline constexpr std::size_t most_array_parameters = 8;

/// A parameter of a function of whole arrays.
struct ArrayParameter {
  enum class Role : std::uint8_t { array, length, length_pointer, stride };

  Role role;
  bool writable = false;
  /// The columns of a batch that an array holds before and after the call, or -1.
  int argument = -1;
  int result = -1;
};

/// How a function takes its numbers, beyond what its signature says.
struct Convention {
  /// Where the two results of a function of one number are.
  enum class Results : std::uint8_t {
    as_declared,
    in_struct,
    /// Each is returned by a function of its own.
    apart,
  };

  /// 16, 32 or 64 for a function of SIMD vectors, which this processor must have; otherwise 0.
  std::size_t vector_bytes = 0;
  NarrowRegister binary16 = NarrowRegister::floating;
  NarrowRegister bfloat16 = NarrowRegister::floating;
  /// Whether its vectors travel in memory, because it was compiled without such registers.
  bool vectors_in_memory = false;
  /// Whether it takes a pointer to each argument, as in Fortran.
  bool by_reference = false;
  /// Its parameters, if it is a function of whole arrays.
  std::vector<ArrayParameter> arrays{};
  Results results = Results::as_declared;
  /// If a function of vectors takes a pointer for each lane of a result, the bytes of each vector
  /// of them. With 0, it takes one pointer to an array.
  std::size_t pointer_vector_bytes = 0;
  /// For a result that is a pair, the prototype that gives its two numbers, each an R: such as
  /// "void(T, R*, R*)". Without one, they are returned in a struct.
  std::string halves_prototype{};

  [[nodiscard]] Parameter passed(Parameter parameter) const {
    using enum Parameter::Passing;
    if (by_reference && parameter.passing == value) parameter.passing = const_pointer;
    return parameter;
  }

  /// Whether a number of this format travels as an integer. The 8-bit formats always do.
  [[nodiscard]] bool passes_encoding(Type type) const {
    if (type == FormatId::binary16) return binary16 == NarrowRegister::integer;
    return type == FormatId::bfloat16 ? bfloat16 == NarrowRegister::integer
                                      : type.width() <= 8 && !type.is_integer();
  }
};

/// That of the function that gives one result, where the results are `apart`.
[[nodiscard]] Signature signature_of_part(const Signature& signature, int result_index);

/// The signature by which a function that gives a pair is called: the two numbers are its results.
[[nodiscard]] Signature signature_of_halves(const Signature& signature,
                                            const Convention& convention);

/// A function of vectors has at most three arguments. The lanes past the end of a batch repeat its
/// last input. The results are not `apart`.
[[nodiscard]] BatchFunction kernel_for(const Signature& signature, void* entry,
                                       const Convention& convention = {});

}  // namespace fpmath::inline subject
