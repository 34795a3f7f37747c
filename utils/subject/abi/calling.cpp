#include "fpmath/utils/subject/abi/calling.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "fpmath/utils/subject/abi/array_call.h"
#include "fpmath/utils/subject/abi/register_call.h"
#include "fpmath/utils/subject/abi/vector_abi.h"
#include "fpmath/utils/subject/abi/vector_call.h"
#include "fpmath/utils/subject/signal_column.h"

namespace fpmath::inline subject {
namespace {

/// A plain signature of one or two arguments, at full speed. `Element` is what the arrays hold, and
/// `Register` the type that carries it in a call.
template <typename Element, typename Register>
BatchFunction scalar_calls(std::size_t arity, void* entry) {
  static constexpr auto widen = [](Element x) {
    if constexpr (sizeof(Element) == sizeof(Register)) {
      return x;
    } else {
      return std::bit_cast<Register>(std::uint32_t{x});
    }
  };
  static constexpr auto narrow = [](Register x) {
    if constexpr (sizeof(Element) == sizeof(Register)) {
      return x;
    } else {
      return static_cast<Element>(std::bit_cast<std::uint32_t>(x));
    }
  };
  return [arity, entry](const Batch& batch) {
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

/// For arrays of whole vectors, of `bytes` each.
using VectorCalls = void (*)(void* entry, const Batch& batch, std::size_t bytes);

#if defined(__x86_64__)
constexpr std::array<VectorCalls, 3> vector_calls{call_on_vectors<16>, call_on_vectors<32>,
                                                  call_on_vectors<64>};
#else
constexpr std::array<VectorCalls, 1> vector_calls{call_on_vectors<16>};
#endif

/// A struct of this size travels as a vector does that has no register.
template <std::size_t Bytes>
struct alignas(Bytes) VectorInMemory {
  std::array<char, Bytes> bytes;
};

template <std::size_t Bytes>
void calls_in_memory(void* entry, const Batch& batch, std::size_t bytes) {
  using Vector = VectorInMemory<Bytes>;
  for (std::size_t i = 0; i < bytes; i += Bytes) {
    std::array<Vector, 3> x{};
    for (std::size_t k = 0; k < x.size() && batch.arguments[k] != nullptr; ++k) {
      std::memcpy(&x[k], static_cast<const char*>(batch.arguments[k]) + i, Bytes);
    }
    const Vector result =
        reinterpret_cast<Vector (*)(Vector, Vector, Vector)>(entry)(x[0], x[1], x[2]);
    std::memcpy(static_cast<char*>(batch.results[0]) + i, &result, Bytes);
  }
}

BatchFunction vector_kernel(const Signature& signature, void* entry, const Convention& convention) {
  const std::size_t bytes = convention.vector_bytes;
  constexpr std::array<VectorCalls, 2> in_memory{calls_in_memory<32>, calls_in_memory<64>};
  const VectorCalls calls = convention.vectors_in_memory
                                ? in_memory.at(bytes / 64)
                                : vector_calls.at(std::countr_zero(bytes / 16));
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

BatchFunction kernel_for(const Signature& signature, void* entry, const Convention& convention) {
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
