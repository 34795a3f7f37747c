#include "fpmath/gpu/subject/builtins.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/library.h"

namespace fpmath {
namespace {

/// A function's name in C, and in a library that calls it something else.
using OtherName = std::pair<std::string_view, std::string_view>;

constexpr std::array<OtherName, 6> cuda_half_names{{{"fma", "__hfma"},
                                                    {"fabs", "__habs"},
                                                    {"fmax", "__hmax"},
                                                    {"fmin", "__hmin"},
                                                    {"fmaximum", "__hmax_nan"},
                                                    {"fminimum", "__hmin_nan"}}};
constexpr std::array<OtherName, 3> opencl_names{
    {{"fmaxmag", "maxmag"}, {"fminmag", "minmag"}, {"finite", "isfinite"}}};

/// The function's name among `names`, or else its own after `prefix`.
std::string name_among(std::span<const OtherName> names, const Operation& operation,
                       const std::string& prefix = "") {
  const std::string& own = operation.function->name;
  const auto found = std::ranges::find(names, own, &OtherName::first);
  return found != names.end() ? std::string(found->second) : prefix + own;
}

bool has(const Operation& operation, Devices library) {
  return (operation.function->devices & library) != 0 && has_device_signature(operation);
}

bool has_in_binary32(const Operation& operation, Devices library) {
  return operation.format == FormatId::binary32 && has(operation, library);
}

}  // namespace

bool has_device_signature(const Operation& operation) {
  const auto fits = [](const Parameter& parameter) {
    return !parameter.complex && !device_type(GpuPlatform::cuda, parameter.type).name.empty();
  };
  const auto& returned = operation.signature.returned();
  // The kernels are written for a T that is a format.
  return !operation.type.is_integer() && (!returned || fits(*returned)) &&
         std::ranges::all_of(operation.signature.parameters(), fits);
}

DeviceType device_type(GpuPlatform platform, Type type) {
  if (type.is_integer()) return {type.c_name()};
  if (type.is_pair()) return {};
  const bool cuda = platform == GpuPlatform::cuda;
  switch (type.format()) {
    case FormatId::binary16:
      return cuda ? DeviceType{"__half", "#include <cuda_fp16.h>\n"} : DeviceType{"_Float16"};
    case FormatId::bfloat16:
      return cuda ? DeviceType{"__nv_bfloat16", "#include <cuda_bf16.h>\n"} : DeviceType{"__bf16"};
    case FormatId::binary32:
    case FormatId::binary64: return {type.c_name()};
    case FormatId::x87:
    case FormatId::binary128:
    case FormatId::e4m3:
    case FormatId::e5m2:
    case FormatId::e4m3fnuz:
    case FormatId::e5m2fnuz:
    case FormatId::e2m1: break;
  }
  return {};
}

std::string_view opencl_type(Type type) {
  if (type == FormatId::binary16) return "half";
  if (type == Integer::long_long) return "long";
  return type.is_integer() || type == FormatId::binary32 || type == FormatId::binary64
             ? type.c_name()
             : "";
}

std::string builtin_symbol(const std::string& pattern, const std::string& builtin) {
  return builtin.empty() && symbol_from(pattern, "") != pattern ? ""
                                                                : symbol_from(pattern, builtin);
}

std::string cuda_builtin(const Operation& operation, bool fast) {
  if (fast) return has_in_binary32(operation, in_cuda_fast) ? "__" + operation.name() : "";
  if (layout_of(operation.format).width == 16) {
    return has(operation, in_cuda_half) ? name_among(cuda_half_names, operation, "h") : "";
  }
  return has(operation, in_cuda) ? operation.name() : "";
}

std::string hip_builtin(const Operation& operation, bool fast) {
  // OCML has OpenCL's formats. Its pointers are to an address space that HIP cannot spell.
  if (operation.signature.results().size() > 1) return "";
  const bool found = fast ? has_in_binary32(operation, in_hip_native)
                          : has(operation, in_hip) && !opencl_type(operation.format).empty();
  return found ? fmt::format("__ocml_{}{}_f{}", fast ? "native_" : "", operation.function->name,
                             layout_of(operation.format).width)
               : "";
}

std::string opencl_builtin(const Operation& operation, bool fast) {
  if (fast)
    return has_in_binary32(operation, in_opencl_native) ? "native_" + operation.function->name : "";
  if (opencl_type(operation.format).empty()) return "";
  return has(operation, in_opencl) ? name_among(opencl_names, operation) : "";
}

}  // namespace fpmath
