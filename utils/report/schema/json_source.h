#pragma once

#include <cstddef>
#include <string>

#include "fpmath/utils/support/input_file.h"

namespace fpmath::report {

inline constexpr std::size_t max_json_mebibytes = 512;
inline constexpr int max_json_depth = 64;

/// All of `file`, for a strict JSON parser: the bare NaN and Infinity that Google Benchmark writes
/// become null. Throws `Error` if the file is empty, is not an object, is cut short or is past a
/// limit.
[[nodiscard]] std::string json_source(InputFile& file);

}  // namespace fpmath::report
