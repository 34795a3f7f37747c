#include "fpmath/gpu/subject/kernel_reproducer.h"

#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/gpu/subject/kernel_call.h"
#include "fpmath/utils/subject/native/reproducer.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {

std::string kernel_reproducer(GpuPlatform platform, const Subject& subject,
                              std::span<const std::string> flags, const Repeat& repeat) {
  const SubjectInfo& info = subject.info();
  const Operation& operation = subject.operation();
  const bool hip = platform == GpuPlatform::hip;
  std::string command = hip ? "hipcc" : "nvcc";
  for (const std::string& flag : flags) command += ' ' + shell_quoted(flag);
  if (repeat.mode.denormals != Denormals::ieee) {
    command += hip ? " -fgpu-flush-denormals-to-zero" : " -ftz=true";
  }
  if (info.symbol.starts_with("fpmath::")) {
    command += " -std=c++20 --expt-relaxed-constexpr -include fpmath/math/expf_core.h";
  } else if (!info.file.empty()) {
    command +=
        (hip ? " -include hip/hip_runtime.h -include " : " -include ") + shell_quoted(info.file);
  }
  const auto spell = [&](Type type) { return device_type(platform, type).name; };
  std::string includes(device_type(platform, operation.format).include);
  if (operation.result_type() != operation.format)
    includes += device_type(platform, operation.result_type()).include;
  const bool integer = operation.result_type().is_integer();
  return comment_line(command + (hip ? " repeat.hip" : " repeat.cu")) +
         fmt::format(
             "#include <{}_runtime.h>\n#include <stdio.h>\n{}\n__global__ void repeat() {{\n"
             "{}  printf(\"{}, correct is {}\\n\", ({})result{});\n}}\n\n"
             "int main() {{\n  repeat<<<1, 1>>>();\n  return {}DeviceSynchronize();\n}}\n",
             hip ? "hip/hip" : "cuda", includes,
             lone_call_statements(operation.signature, info.symbol, spell, repeat.input),
             integer ? "%lld" : "%a", operation.result_text(repeat.correct),
             integer ? "long long" : "double", operation.result_index(), name(platform));
}

}  // namespace fpmath
