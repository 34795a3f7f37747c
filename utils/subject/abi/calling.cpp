#include "fpmath/utils/subject/abi/calling.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "fpmath/utils/subject/abi/array_call.h"
#include "fpmath/utils/subject/abi/register_call.h"
#include "fpmath/utils/subject/abi/vector_abi_calls.h"
#include "fpmath/utils/subject/abi/vector_call.h"
#include "fpmath/utils/subject/signal_column.h"

namespace fpmath::inline subject {
namespace {

/// `x`, or a 16-bit encoding on its way into or out of the low half of a register.
template <typename To, typename From>
To carried(From x) {
  if constexpr (sizeof(To) == sizeof(From)) return x;
  if constexpr (sizeof(To) > sizeof(From)) return std::bit_cast<To>(std::uint32_t{x});
  if constexpr (sizeof(To) < sizeof(From)) return static_cast<To>(std::bit_cast<std::uint32_t>(x));
}

/// A plain signature of one or two arguments, at full speed. `Element` is what the arrays hold, and
/// `Register` the type that carries it in a call.
template <typename Element, typename Register>
BatchFunction scalar_calls(std::size_t arity, void* entry) {
  return [arity, entry](const Batch& batch) {
    constexpr auto widen = carried<Register, Element>;
    constexpr auto narrow = carried<Element, Register>;
    const auto* x = static_cast<const Element*>(batch.arguments[0]);
    const auto* y = static_cast<const Element*>(batch.arguments[1]);
    auto* results = static_cast<Element*>(batch.results[0]);
    const std::size_t count = batch.count;
    if (arity == 1) {
      auto* const function = reinterpret_cast<Register (*)(Register)>(entry);
      for (std::size_t i = 0; i < count; ++i) results[i] = narrow(function(widen(x[i])));
    } else {
      auto* const function = reinterpret_cast<Register (*)(Register, Register)>(entry);
      for (std::size_t i = 0; i < count; ++i) {
        results[i] = narrow(function(widen(x[i]), widen(y[i])));
      }
    }
  };
}

/// A function of one number that returns two of that format in a struct, at full speed.
template <typename Number>
BatchFunction struct_calls(void* entry) {
  struct Halves {
    Number first;
    Number second;
  };
  return [function = reinterpret_cast<Halves (*)(Number)>(entry)](const Batch& batch) {
    const auto* x = static_cast<const Number*>(batch.arguments[0]);
    auto* results = static_cast<Halves*>(batch.results[0]);
    for (std::size_t i = 0, count = batch.count; i < count; ++i) results[i] = function(x[i]);
  };
}

/// Any function that gives a pair of `Number`s. Its two columns are joined a few calls at a time.
template <typename Number>
BatchFunction pair_kernel(const Signature& signature, void* entry, const Convention& convention) {
  const Signature halves = signature_of_halves(signature, convention);
  const FormatId format = FormatTraits<Number>::id;
  if (halves == Signature("complex T(T)", format, format) && !convention.by_reference)
    return struct_calls<Number>(entry);
  return [signature, kernel = register_kernel(halves, entry, convention)](const Batch& batch) {
    constexpr std::size_t at_once = 256;
    std::array<Number, at_once> first;
    std::array<Number, at_once> second;
    for (std::size_t done = 0; done < batch.count; done += at_once) {
      const Batch part = part_of(signature, batch, done, std::min(at_once, batch.count - done));
      kernel({part.arguments, {first.data(), second.data()}, part.count});
      auto* const joined = static_cast<Number*>(part.results[0]);
      for (std::size_t i = 0; i < part.count; ++i)
        joined[2 * i] = first[i], joined[2 * i + 1] = second[i];
    }
  };
}

/// A struct of this size travels as a vector does that has no register.
template <std::size_t Bytes>
struct MemoryVector {
  struct alignas(Bytes) Type {
    std::array<char, Bytes> bytes;
  };
};

BatchFunction vector_kernel(const Signature& signature, void* entry, const Convention& convention) {
  const std::size_t bytes = convention.vector_bytes;
  const auto in_memory =
      bytes == 32 ? call_on_vectors<MemoryVector<32>> : call_on_vectors<MemoryVector<64>>;
  const auto calls = convention.vectors_in_memory ? in_memory : vector_calls(bytes).on_vectors;
  const std::size_t element = signature.results()[0].bytes();
  return [=, arity = signature.arguments().size()](const Batch& batch) {
    const std::size_t all = batch.count * element;
    const std::size_t whole = all & ~(bytes - 1);
    calls(entry, batch, whole);
    if (whole == all) return;

    std::array<std::array<char, 64>, max_arguments> vectors{};
    Batch tail{{}, {vectors.back().data()}, 0};
    for (std::size_t k = 0; k < arity; ++k) {
      tail.arguments[k] = vectors[k].data();
      for (std::size_t i = 0; i < bytes; i += element) {
        const std::size_t from = std::min(whole + i, all - element);
        std::memcpy(&vectors[k][i], static_cast<const char*>(batch.arguments[k]) + from, element);
      }
    }
    calls(entry, tail, bytes);
    std::memcpy(static_cast<char*>(batch.results[0]) + whole, tail.results[0], all - whole);
  };
}

}  // namespace

Signature signature_of_part(const Signature& signature, int result_index) {
  const FormatId format = signature.arguments()[0].format();
  return {signature.results()[result_index].is_integer() ? "int(T)" : "T(T)", format, format};
}

Signature signature_of_halves(const Signature& signature, const Convention& convention) {
  // A struct of two floats or two doubles travels as a complex number does.
  constexpr std::array<std::string_view, 3> in_struct{"complex R(T)", "complex R(T, T)",
                                                      "complex R(T, T, T)"};
  return {convention.halves_prototype.empty() ? in_struct.at(signature.arguments().size() - 1)
                                              : convention.halves_prototype,
          signature.arguments()[0], signature.results()[0].format()};
}

BatchFunction kernel_for(const Signature& signature, void* entry, const Convention& convention) {
  if (const Type result = signature.results()[0]; result.is_pair()) {
    return (result.format() == FormatId::binary32
                ? pair_kernel<float>
                : pair_kernel<double>)(signature, entry, convention);
  }
  if (convention.vector_bytes != 0) {
    return (signature.is_plain() ? vector_kernel : mixed_vector_kernel)(signature, entry,
                                                                        convention);
  }
  if (convention.results == Convention::Results::in_struct) {
    // Two floats or two doubles travel as a complex number does.
    const FormatId format = signature.arguments()[0].format();
    return register_kernel({"complex T(T)", format, format}, entry, convention);
  }
  if (!convention.arrays.empty()) return array_kernel(signature, entry, convention.arrays);
  const std::size_t arity = signature.arguments().size();
  const Type type = signature.results()[0];
  if (signature.is_plain() && arity <= 2 && !convention.by_reference) {
    if (type == FormatId::binary64) return scalar_calls<double, double>(arity, entry);
    if (type == FormatId::binary32 && arity == 1)
      return FloatCalls{reinterpret_cast<float (*)(float)>(entry)};
    if (type == FormatId::binary32) return scalar_calls<float, float>(arity, entry);
    if (type.width() == 16) {
      return convention.passes_encoding(type)
                 ? scalar_calls<std::uint16_t, std::uint32_t>(arity, entry)
                 : scalar_calls<std::uint16_t, float>(arity, entry);
    }
  }
  return register_kernel(signature, entry, convention);
}

}  // namespace fpmath::inline subject
