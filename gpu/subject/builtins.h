// The math functions that each device library has, by the name that its kernels call.
#pragma once

#include <string>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath {

/// Whether the subjects' kernels can call it: it has no complex number, and no format that no
/// device has.
[[nodiscard]] bool has_device_signature(const Operation& operation);

/// Each returns an empty name if the library lacks the operation.
[[nodiscard]] std::string cuda_builtin(const Operation& operation, bool fast);
[[nodiscard]] std::string hip_builtin(const Operation& operation, bool fast);
[[nodiscard]] std::string opencl_builtin(const Operation& operation, bool fast);

/// What `LibraryOptions::symbol` makes of such a name. A pattern needs a built-in to stand for.
[[nodiscard]] std::string builtin_symbol(const std::string& pattern, const std::string& builtin);

/// How device code spells a type. The name is empty if it has no such type.
struct DeviceType {
  std::string_view name;
  /// The line that declares it, if any.
  std::string_view include{};
};
[[nodiscard]] DeviceType device_type(GpuPlatform platform, Type type);
[[nodiscard]] std::string_view opencl_type(Type type);

}  // namespace fpmath
