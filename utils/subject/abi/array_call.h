// Calls a function of whole arrays.
#pragma once

#include "fpmath/utils/subject/abi/calling.h"

namespace fpmath::inline subject {

/// `convention.arrays` with the columns filled in. Where `const` does not tell the arguments from
/// the results, one call does.
[[nodiscard]] std::vector<ArrayParameter> assign_columns(const Signature& signature, void* entry,
                                                         std::vector<ArrayParameter> parameters);

/// Where a column of signals has runs of this length, each is one array with nothing added.
inline constexpr std::size_t tail_run = 3;

/// One call on the batch's own arrays.
[[nodiscard]] BatchFunction bare_array_kernel(const Signature& signature, void* entry,
                                              std::vector<ArrayParameter> parameters);

/// Cuts a batch into calls of many lengths and alignments, which depend on the batch alone. Its
/// first inputs go into an aligned array whose length is a multiple of 64, and a batch of 8,192 has
/// every length up to 35 too. A function with strides gets each of those twice: with strides of 1,
/// and up to 3. Then comes `try_more_lengths`. Throws `SubjectFailure` if a call reads or writes
/// outside its arrays, writes to one that is `const`, or uses what an array of results held.
[[nodiscard]] BatchFunction array_kernel(const Signature& signature, void* entry,
                                         std::vector<ArrayParameter> parameters);

}  // namespace fpmath::inline subject
