// The text of a call in a device's language: CUDA, HIP or OpenCL C.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "fpmath/utils/oracle/types/signature.h"

namespace fpmath {

/// How the language spells a type.
using TypeSpelling = std::function<std::string_view(Type)>;

/// Statements that call `symbol` on the expressions `arguments`, and leave its results in the
/// variables `result0` and `result1`. The signature has no complex number.
[[nodiscard]] std::string call_statements(const Signature& signature, std::string_view symbol,
                                          const TypeSpelling& spell,
                                          std::span<const std::string> arguments);

/// `call_statements` for one input, which the compiler cannot fold.
[[nodiscard]] std::string lone_call_statements(const Signature& signature, std::string_view symbol,
                                               const TypeSpelling& spell, const Input& input);

}  // namespace fpmath
