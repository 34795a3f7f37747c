#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "fpmath/utils/subject/abi/prototype.h"

struct Dwfl;
struct Dwfl_Module;

namespace fpmath::inline subject {

/// The DWARF of a shared object: its own, or that of the files that its build id, its debug link or
/// -gsplit-dwarf lead to.
class DebugInfo {
 public:
  /// A file without any tells nothing.
  explicit DebugInfo(const std::string& path);

  /// The function `symbol`, which starts at `offset` in the file; by default, where the symbol
  /// table says. Only C, C++ and Rust tell, since other languages pass arguments in their own ways.
  [[nodiscard]] std::optional<Prototype> function(const std::string& symbol,
                                                  std::optional<std::uint64_t> offset = {}) const;
  /// The function that a global variable points to.
  [[nodiscard]] std::optional<Prototype> pointee(const std::string& variable) const;
  /// The source file and line of the code at `offset`. The line is 0 if nothing tells.
  [[nodiscard]] std::pair<std::string, std::uint64_t> line_at(std::uint64_t offset) const;

 private:
  std::shared_ptr<Dwfl> session_;
  Dwfl_Module* module_ = nullptr;
};

/// Whether two ELF files have the same instructions at the same offsets.
[[nodiscard]] bool has_same_code(const std::string& path, const std::string& other);

/// The linker's build id, or else a hash of the file.
[[nodiscard]] std::string build_id_of(const std::string& path);

}  // namespace fpmath::inline subject
