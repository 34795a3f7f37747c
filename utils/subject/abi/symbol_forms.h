// How the vector function ABI and SLEEF name a function, and what such a name tells of its type.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/subject/abi/vector_isa.h"
#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

/// Which of a library's forms of each function is meant.
struct Variant {
  /// Null for the scalar form.
  const VectorIsa* isa = nullptr;
  /// A class of SLEEF's, such as "u35"; empty for each function's most accurate.
  std::string accuracy{};

  /// What follows a library's name, such as ":u35:avx2".
  [[nodiscard]] std::string text() const;
};

/// With `abi_only`, it takes only the instruction sets of the vector function ABI. Throws `Error`
/// for any other word, or an instruction set that the processor lacks.
[[nodiscard]] Variant take_variant(LibraryName& name, bool abi_only = false);

/// Those that have the forms that the default one passes over, whether or not the processor can run
/// them.
[[nodiscard]] std::vector<Variant> other_variants();

/// Each gives the symbols that an operation may have, the preferred one first. The first gives such
/// as _ZGVdN8v_expf, and the second such as Sleef_expf8_u10avx2.
[[nodiscard]] std::vector<std::string> abi_symbols(const Operation& operation,
                                                   const Variant& variant);
[[nodiscard]] std::vector<std::string> sleef_symbols(const Operation& operation,
                                                     const Variant& variant);
/// In any library. The default variant has the C name first, and the vector forms, from the widest
/// that the processor can run, last.
[[nodiscard]] std::vector<std::string> usual_symbols(const Operation& operation,
                                                     const Variant& variant);
/// The symbol that `pattern` gives, or the usual ones if it is empty.
[[nodiscard]] std::vector<std::string> symbols_in_file(const Operation& operation,
                                                       const std::string& pattern,
                                                       const Variant& variant);

/// SLEEF has a function for each result of `frexp`. `symbol` is either.
[[nodiscard]] std::string frexp_part(std::string symbol, int result_index);

struct NamedForm {
  /// Null for a scalar function.
  const VectorIsa* isa;
  Convention convention;
};

/// Nothing unless the symbol says that it is called otherwise than C's function. Throws `Error` if
/// its lanes or arguments do not fit `operation`.
[[nodiscard]] std::optional<NamedForm> form_of_symbol(const std::string& symbol,
                                                      const Operation& operation);

}  // namespace fpmath::inline subject
