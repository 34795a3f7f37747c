#pragma once

#include <string_view>

namespace fpmath::inline oracle {

/// Why a name from math.h or its neighbours has no operation, such as "it takes a string". Empty
/// for any other name.
[[nodiscard]] std::string_view why_unsupported(std::string_view c_name);

}  // namespace fpmath::inline oracle
