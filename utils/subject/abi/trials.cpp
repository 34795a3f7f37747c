#include "fpmath/utils/subject/abi/trials.h"

#include <algorithm>
#include <array>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/subject/abi/vector_abi.h"
#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

Encoding encoding_of(const Operation& operation, double x) {
  const NumberLine line(operation.format);
  return line.encoding(line.round(x));
}

/// A call with the operation's signature, which asks for the nearest integer of `width` bits.
Encoding call_fromfp(const Operation& operation, const TrialCall& call, double x, Encoding width) {
  constexpr Encoding to_nearest = 4;
  return call(operation, {encoding_of(operation, x), to_nearest, width});
}

bool rounds_as_fromfp(const Operation& operation, const TrialCall& call) {
  return std::ranges::all_of(std::array{5, 18, 43}, [&](int n) {
    return call_fromfp(operation, call, n + 0.25, 32) == (operation.result_type().is_integer()
                                                              ? static_cast<Encoding>(n)
                                                              : encoding_of(operation, n));
  });
}

}  // namespace

#if defined(__x86_64__)

bool returns_in_memory(void* entry, std::size_t bytes) {
  if (bytes <= 16) return false;
  struct alignas(64) Block {
    std::array<char, 64> bytes;
  };
  Block argument{};
  argument.bytes.fill(0x3f);
  Block result{};
  result.bytes.fill(0x5a);
  const ScopedMode restore(Mode{});
  // The address for such a result is the first integer argument, which others ignore. This return
  // type clears the x87 registers of a function that does return in them.
  reinterpret_cast<__complex__ long double (*)(Block*, Block, Block, Block)>(entry)(
      &result, argument, argument, argument);
  return std::ranges::count(result.bytes, 0x5a) != std::ssize(result.bytes);
}

bool reads_vectors_from_stack(void* entry, std::size_t vector_bytes) {
  if (vector_bytes <= 16) return false;
  const ScopedMode restore(Mode{});
  const auto result_with = [&](int stack_byte) {
    VectorSlot result{};
    vector_calls(vector_bytes).with_stack(entry, stack_byte, result);
    return result;
  };
  // A function whose results change by themselves tells nothing.
  const VectorSlot first = result_with(0x3f);
  return (result_with(0x40) != first || result_with(0xc0) != first) && result_with(0x3f) == first;
}

#else

bool returns_in_memory(void*, std::size_t bytes) { return bytes > 16; }
bool reads_vectors_from_stack(void*, std::size_t) { return false; }

#endif

void name_complex_formats(Prototype& prototype, void* entry) {
  DeclaredType& returned = prototype.returned;
  // Only that of `long double` comes back in registers.
  const bool is_binary128 = returned.is_format_open ? returns_in_memory(entry, 2 * returned.bytes)
                                                    : returned.format == FormatId::binary128;
  const auto settle = [&](DeclaredType& type) {
    if (!type.is_format_open || !is_binary128) return false;
    type.format = FormatId::binary128;
    return true;
  };
  if (std::ranges::count_if(prototype.parameters, settle) + static_cast<int>(settle(returned)) > 0)
    prototype.text += " in binary128";
}

bool is_older_fromfp(const Operation& operation, void* entry) {
  return is_older_fromfp(operation, [&](const Operation& form, const Input& input) {
    const ScopedMode restore(Mode{});
    const Columns columns(form.signature, {&input, 1});
    kernel_for(form.signature, entry)(columns.batch());
    // Called in the wrong form, a function of long double leaves its result in an x87 register.
    (void)state_after_call();
    return columns.result(0, 0);
  });
}

bool is_older_fromfp(const Operation& operation, const TrialCall& call) {
  const Operation older = operation.older_form();
  if (older.result_type() == operation.result_type()) return false;
  // Either form may leave its result in the other's register too. Only that of C23 gives a NaN for
  // a number that does not fit.
  if (!rounds_as_fromfp(older, call)) return false;
  if (!rounds_as_fromfp(operation, call)) return true;
  if (operation.result_type().is_nan(call_fromfp(operation, call, 43, 2))) return false;
  throw Error("nothing tells whether {} is {} or {}; give --signature", operation.name(),
              operation.signature.declaration(), older.signature.declaration());
}

}  // namespace fpmath::inline subject
