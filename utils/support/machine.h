// What a report says about the machine that made it.
#pragma once

#include <string>

namespace fpmath::inline support {

/// The processor's name, with family and model where it has them.
[[nodiscard]] std::string cpu_name();

/// The compiler that built this program, with its version.
[[nodiscard]] std::string compiler_name();

/// The instruction set that SIMD code is dispatched to, by Highway's name, such as "AVX2".
[[nodiscard]] std::string simd_target();

/// The command that started this process, quoted for a shell.
[[nodiscard]] std::string command_line();

}  // namespace fpmath::inline support
