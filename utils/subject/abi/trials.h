// What only a call of a function can tell about how to call it.
#pragma once

#include <functional>

#include "fpmath/utils/oracle/functions/operation.h"
#include "fpmath/utils/subject/abi/prototype.h"

namespace fpmath::inline subject {

/// Whether a function of numbers or vectors, whose result has so many bytes, returns it in memory.
[[nodiscard]] bool returns_in_memory(void* entry, std::size_t bytes);

/// Whether a function that returns a vector in registers takes its vectors on the stack, as Clang
/// has it in a file that is compiled without such registers. The processor has them.
[[nodiscard]] bool reads_vectors_from_stack(void* entry, std::size_t vector_bytes);

/// Clang's DWARF calls every complex type "complex", so that of `__float128` looks like that of
/// `long double`. This tells them apart.
void name_complex_formats(Prototype& prototype, void* entry);

/// Whether the operation is `fromfp` or one of its kin, and the function returns an integer, as it
/// did before C23. Throws `Error` if it seems to return both an integer and a floating number.
[[nodiscard]] bool is_older_fromfp(const Operation& operation, void* entry);

/// Calls a function as if it had the operation's signature, and gives its result.
using TrialCall = std::function<Encoding(const Operation&, const Input&)>;
[[nodiscard]] bool is_older_fromfp(const Operation& operation, const TrialCall& call);

}  // namespace fpmath::inline subject
