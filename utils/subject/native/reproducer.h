// Programs that repeat one call without fpmath, and print the result beside the correct one.
#pragma once

#include <string>
#include <vector>

#include "fpmath/utils/oracle/functions/data_model.h"
#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// A line comment, which no text can end or continue.
[[nodiscard]] std::string comment_line(std::string text);

/// A C expression for the number.
[[nodiscard]] std::string c_literal(Type type, Encoding encoding);

/// How another program gets at a function on the CPU.
struct Linkage {
  Convention convention{};
  /// For a source file, the start of the shell command that compiles it.
  std::string build{};
  /// The variable that points to the function, if that has no symbol.
  std::string pointer{};
  DataModel model{};
};

/// The parts of a C program that depend on the function's type.
struct CallText {
  std::string declaration;
  /// Statements that define the arguments.
  std::string definitions;
  /// A statement, but for its semicolon.
  std::string call;
  /// Statements that print the result and the correct one.
  std::string printing;
};

[[nodiscard]] CallText call_text(const Subject& subject, const Linkage& linkage,
                                 const Repeat& repeat);

/// For a function on the CPU: C, or C++ for one of our own.
[[nodiscard]] std::string cpu_reproducer(const Subject& subject, const Linkage& linkage,
                                         const Repeat& repeat);

}  // namespace fpmath::inline subject
