// The system's compiler and nm.
#pragma once

#include <string>
#include <vector>

namespace fpmath::inline subject {

/// The words of $CC or $CXX, and then those of each of `parts`.
[[nodiscard]] std::vector<std::string> compiler_command(
    bool cpp, std::initializer_list<std::vector<std::string>> parts);

/// The words of another compiler, and then those of each of `parts`.
[[nodiscard]] std::vector<std::string> compiler_command(
    std::vector<std::string> command, std::initializer_list<std::vector<std::string>> parts);

/// Throws `Error` with the messages if the command, which builds `path`, fails.
void run_compiler(const std::string& path, std::vector<std::string> command);

/// The global functions that an archive or a shared object defines, sorted.
/// Throws `Error` if the file is neither.
[[nodiscard]] std::vector<std::string> defined_functions(const std::string& path, bool shared);

/// Those that are only the default version of a function, beside others such as `f.avx2`. It is
/// then each caller that chooses.
[[nodiscard]] std::vector<std::string> versioned_functions(const std::string& path, bool shared);

}  // namespace fpmath::inline subject
