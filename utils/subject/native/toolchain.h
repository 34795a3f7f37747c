// The system's compiler and nm, which turn an archive into a shared object.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/subject/native/shared_object.h"

namespace fpmath::inline subject {

/// The words of $CC or $CXX, and then `arguments`.
[[nodiscard]] std::vector<std::string> compiler_command(
    bool cpp, std::initializer_list<std::string> arguments);

/// Throws `Error` with the messages if the command, which builds `path`, fails.
void run_compiler(const std::string& path, std::vector<std::string> command);

/// The global functions that an archive or a shared object defines, sorted.
/// Throws `Error` if the file is neither.
[[nodiscard]] std::vector<std::string> defined_functions(const std::string& path, bool shared);

/// A static library linked into a shared object of its own, where it cannot replace any function
/// of this program. Its symbols may be hidden.
class LinkedArchive {
 public:
  /// Links the members that `symbols` need. Throws `Error` with the linker's messages.
  LinkedArchive(const std::string& path, std::span<const std::string> symbols);

  /// Null unless `symbol` was among the constructor's.
  [[nodiscard]] void* find(const std::string& symbol) const;
  [[nodiscard]] const SharedObject& object() const { return object_; }

 private:
  SharedObject object_;
};

}  // namespace fpmath::inline subject
