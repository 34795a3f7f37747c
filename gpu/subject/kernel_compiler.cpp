#include "fpmath/gpu/subject/kernel_compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>

#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/gpu/subject/kernel_call.h"
#include "fpmath/gpu/subject/nvrtc.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath {
namespace {

std::string program_text(GpuPlatform platform, const KernelSource& source,
                         const KernelText& kernels) {
  const bool cuda = platform == GpuPlatform::cuda;
  const Operation& operation = source.operation;

  std::string text(cuda ? device_type(platform, operation.format).include
                        : "#include <hip/hip_runtime.h>\n");
  if (operation.result_type() != operation.format)
    text += device_type(platform, operation.result_type()).include;
  text += kernels.before;
  if (!source.path.empty() && source.symbol.find(':') == std::string::npos) {
    // Under its own name, the user's function could clash with a built-in one; and where the file
    // lacks it, the built-in one would be tested in its place.
    text += fmt::format("#define {0} {0}_of_the_file\n", source.symbol);
  } else if (!cuda && source.path.empty()) {
    text += fmt::format("extern \"C\" __device__ {};\n",
                        operation.signature.declaration(source.symbol));
  }
  return fmt::format("{}#line 1\n{}{}", text, source.text, kernels.after);
}

std::string subject_kernel(GpuPlatform platform, const KernelSource& source) {
  const Signature& signature = source.operation.signature;
  const auto spell = [&](Type type) { return device_type(platform, type).name; };
  const auto column = [&](const std::vector<Type>& types, std::size_t k) {
    return k < types.size() ? spell(types[k]) : "void";
  };
  const std::vector<Type>& arguments = signature.arguments();
  const int own = source.operation.result_index();
  std::string body = call_statements(signature, source.symbol, spell,
                                     std::array<std::string, 3>{"input", "y[i]", "z[i]"});
  body += fmt::format("  results[i] = result{};\n", own);
  if (signature.results().size() > 1)
    body += fmt::format("  if (others) others[i] = result{};\n", 1 - own);
  return fmt::format(
      R"(
extern "C" __global__ void {0}(const {1}* x, const {2}* y, {4}* results, unsigned first, unsigned count, const {3}* z, {5}* others) {{
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {{
  const {1} input = {6}x[i];
{7}  }}
}}
)",
      subject_kernel_name, column(arguments, 0), column(arguments, 1), column(arguments, 2),
      column(signature.results(), own), column(signature.results(), 1 - own),
      arguments[0] == FormatId::binary32 ? "!x ? __uint_as_float(first + i) : " : "", body);
}

/// Text that compiles only if a call of the file's function converts no argument, and gives the
/// operation's type.
std::string type_check(GpuPlatform platform, const KernelSource& source) {
  const Signature& signature = source.operation.signature;
  std::vector<std::string> types;
  std::vector<std::string> references;
  std::vector<std::string> values;
  for (const Parameter& parameter : signature.parameters()) {
    const bool by_value = parameter.passing == Parameter::Passing::value;
    const std::string& type = types.emplace_back(fmt::format(
        "{}{}{}", parameter.passing == Parameter::Passing::const_pointer ? "const " : "",
        device_type(platform, parameter.type).name, by_value ? "" : "*"));
    references.push_back(by_value ? type + " const&" : type);
    values.push_back(fmt::format("*({}*)0", type));
  }
  const std::string_view result =
      signature.returned() ? device_type(platform, signature.returned()->type).name : "void";
  // An overload that takes anything wins just where a call would convert. A member of a class can
  // have no such rival, so a qualified name must fit a pointer instead.
  constexpr std::string_view by_rival = R"(
template <class... T> __device__ char {0}(T...);
template <class T> struct fpmath_fits {{ static const bool value = false; }};
template <> struct fpmath_fits<const {1}> {{ static const bool value = true; }};
#define FPMATH_FITS fpmath_fits<const decltype({0}({4}))>::value)";
  constexpr std::string_view by_pointer = R"(
__device__ char fpmath_fits({1} (*)({2}), int);
template <class T> __device__ char fpmath_fits({1} (*)({3}), T);
template <class T> __device__ int fpmath_fits(T, ...);
#define FPMATH_FITS sizeof(fpmath_fits({0}, 0)) == 1)";
  const bool is_qualified = source.symbol.find(':') != std::string::npos;
  return fmt::format(fmt::runtime(is_qualified ? by_pointer : by_rival), source.symbol, result,
                     fmt::join(types, ", "), fmt::join(references, ", "), fmt::join(values, ", ")) +
         fmt::format(
             "\n__device__ inline void fpmath_check() {{ static_assert(FPMATH_FITS, "
             "\"{} must have the type {}({})\"); }}\n",
             source.symbol, result, fmt::join(types, ", "));
}

std::string compile_with_hipcc(const std::string& text, const KernelSource& source,
                               std::vector<std::string> flags) {
  const TemporaryDirectory directory;
  std::ofstream(directory / "kernel.hip") << text;
  flags.insert(flags.begin(),
               {FPMATH_HIPCC, "--genco", "-O3", "-Wno-unused-command-line-argument"});
  flags.insert(flags.end(), {directory / "kernel.hip", "-o", directory / "kernel.co"});
  for (const std::string& flag : flags) {
    // hipcc is a script that hands its arguments to a shell.
    if (shell_quoted(flag) != flag) throw Error("hipcc cannot be given '{}' safely", flag);
  }
  const ProcessResult result = run_process(flags);
  if (!result.succeeded) throw Error("cannot compile {}:\n{}", source.symbol, result.output);
  return content_of(directory / "kernel.co");
}

}  // namespace

std::string text_of_source(const std::string& path) {
  std::string text;
  InputFile file(path);
  while (const auto line = file.next_line()) text.append(*line) += '\n';
  return text;
}

std::string compile_kernel(GpuPlatform platform, const std::string& architecture,
                           const KernelSource& source, bool flush) {
  std::string text = subject_kernel(platform, source);
  if (!source.path.empty()) text += type_check(platform, source);
  return compile_around(platform, architecture, source, flush, {"", text});
}

std::string compile_around(GpuPlatform platform, const std::string& architecture,
                           const KernelSource& source, bool flush, const KernelText& kernels) {
  const std::string text = program_text(platform, source, kernels);
  const bool cuda = platform == GpuPlatform::cuda;
  std::vector<std::string> flags = source.flags;
  if (flush) flags.emplace_back(cuda ? "--ftz=true" : "-fgpu-flush-denormals-to-zero");
  if (!source.path.empty())
    flags.push_back("-I" + std::filesystem::path(source.path).parent_path().string());
  if (cuda) {
    return compile_with_nvrtc(text, source.path.empty() ? source.symbol : source.path, architecture,
                              flags, source.is_plain_c);
  }
  flags.push_back("--offload-arch=" + architecture);
  return compile_with_hipcc(text, source, flags);
}

std::string kernel_compiler_version(GpuPlatform platform) {
  if (platform == GpuPlatform::cuda) return nvrtc_version();
  const std::string output =
      run_process({FPMATH_HIPCC, "--version", "--offload-arch=gfx90a"}).output;
  const std::string label = "HIP version: ";
  const std::size_t at = output.find(label);
  return at == std::string::npos
             ? ""
             : output.substr(at + label.size(), output.find('\n', at) - at - label.size());
}

}  // namespace fpmath
