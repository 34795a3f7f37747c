// What the system's compiler makes of a C or C++ file, and knows about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/subject/abi/prototype.h"

namespace fpmath::inline subject {

/// The variable that `SourceFile::pointing_at` and `calling` add.
inline constexpr std::string_view entry_variable = "fpmath_entry";

/// By its extension. A header is neither.
[[nodiscard]] bool is_c_or_cpp_file(const std::string& path);

/// It is compiled with -O2 and then `flags`.
struct SourceFile {
  std::string path;
  bool cpp;
  std::vector<std::string> flags;
  /// If set, this is compiled, with the file included before it.
  std::optional<std::string> glue{};
  /// If set, it takes the place of $CC or $CXX.
  std::vector<std::string> compiler{};

  /// This file with a pointer to a function that may be static, inline or in a namespace. `type`,
  /// unless empty, chooses among overloads and templates. Nothing if `symbol` is no name.
  [[nodiscard]] std::optional<SourceFile> pointing_at(const std::string& symbol,
                                                      const std::string& type) const;

  /// This file with a line that compiles only if `symbol` has an overload of `type`. Nothing in C.
  [[nodiscard]] std::optional<SourceFile> naming(const std::string& symbol,
                                                 const std::string& type) const;

  /// This file with a pointer to a new function of `type`, whose parameters have no names, that
  /// calls `symbol` as a program would. It compiles only if that call has the type's result.
  [[nodiscard]] std::optional<SourceFile> calling(const std::string& symbol,
                                                  const std::string& type) const;

  /// The path of a shared object. Throws `Error` with the compiler's messages.
  [[nodiscard]] std::string compile() const;
  /// A shared object with DWARF, which is not for running: DWARF would bring folders and line
  /// numbers into the build id. Empty if that fails.
  [[nodiscard]] std::string compile_for_types() const;
  /// One with the code of `compile` at the same offsets, and its lines. Empty if that fails.
  [[nodiscard]] std::string compile_for_lines() const;

  /// The text that the compiler sees, with line markers, as an option such as -dM changes it.
  /// Throws `Error` with its messages.
  [[nodiscard]] std::string preprocessed(const std::string& option = "-E") const;

  /// The compiler and the flags, quoted for a shell.
  [[nodiscard]] std::string compiler_text() const;
  /// The start of a shell command that compiles it.
  [[nodiscard]] std::string command_text() const;
};

/// Has the C compiler read a function type, such as "void(const float* x, float* y, size_t n)".
/// Throws `Error` if it is none.
[[nodiscard]] Prototype parse_prototype(const std::string& text,
                                        const std::vector<std::string>& compiler = {});

}  // namespace fpmath::inline subject
