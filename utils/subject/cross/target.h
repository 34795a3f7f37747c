// The other processors that fpmath can build for and emulate.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/oracle/functions/data_model.h"

namespace fpmath::inline subject {

struct CrossTarget {
  enum class Unit : std::uint8_t { aarch64, arm, riscv };

  /// As --target takes it.
  std::string_view name;
  /// As reports give it.
  std::string_view title;
  /// The GNU triplet, and Debian's name for the architecture.
  std::string_view triplet;
  std::string_view debian;
  std::string_view qemu;
  /// Its floating-point unit, if it has one.
  Unit unit;
  DataModel model;

  /// Where Debian keeps its C library.
  [[nodiscard]] std::string root() const;
  /// $CC or $CXX if that builds for this target, and otherwise Debian's cross compiler. Throws
  /// `Error`, with the packages to install, if that is missing.
  [[nodiscard]] std::vector<std::string> compiler(bool cpp) const;
  /// What runs its programs: $FPMATH_WORKER_PREFIX, or else qemu-user. Throws `Error` if that is
  /// missing.
  [[nodiscard]] std::vector<std::string> runner() const;
  /// The folder in which the `runner` first looks for any absolute path.
  [[nodiscard]] std::string runner_root() const;
  /// The libm.so.6 of that folder. Throws `Error` if there is none.
  [[nodiscard]] std::string system_libm() const;
};

/// This machine's, if `target` is null.
[[nodiscard]] inline DataModel model_of(const CrossTarget* target) {
  return target != nullptr ? target->model : DataModel{};
}

/// Null for this machine: "host", its own name or an empty one. Throws `Error` for an unknown one.
[[nodiscard]] const CrossTarget* find_target(const std::string& name);

/// The target of a shared object or an archive. Null if it is for this machine, or is neither.
/// Throws `Error`, which names the machine, if that is no target.
[[nodiscard]] const CrossTarget* target_of_file(const std::string& path);

/// Whether `target_of_file` would give one or throw.
[[nodiscard]] bool is_foreign_file(const std::string& path);

}  // namespace fpmath::inline subject
