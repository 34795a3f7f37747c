#include "fpmath/benchmarks/gpu/runtime_timer.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/gpu/subject/kernel_call.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath {
namespace {

constexpr std::string_view timers_text =
#include "timers_text.inc"
    ;

/// The statements that call the function on the words `x`, and store its results in the words `y`.
std::string call_text(GpuPlatform platform, const KernelSource& source) {
  const Signature& signature = source.operation.signature;
  FPMATH_ASSERT(has_device_signature(source.operation));
  const auto spell = [&](Type type) { return device_type(platform, type).name; };
  std::vector<std::string> arguments(signature.arguments().size());
  for (std::size_t k = 0; k < arguments.size(); ++k)
    arguments[k] =
        fmt::format("fpmath::timers::recast<{}>(fpmath_x[{}])", spell(signature.arguments()[k]), k);
  std::string text = call_statements(signature, "::" + source.symbol, spell, arguments);
  for (std::size_t k = 0; k < signature.results().size(); ++k)
    text += fmt::format("fpmath_y[{0}] = fpmath::timers::recast<Word>(result{0});\n", k);
  return text;
}

/// An expression in `i` for `Call::varied`. An integer stays as it is, and a number in its binade.
std::string varied_text(const Signature& signature) {
  std::string text;
  for (int i = 0; const Type type : signature.arguments()) {
    const int bits = type.is_integer() ? 0 : layout_of(type.format()).fraction_width();
    text += fmt::format("i == {} ? {}U : ", i++, bits >= 8 ? ~0U : (1U << bits) - 1);
  }
  return text + "0U";
}

}  // namespace

CallShape shape_of(const Signature& signature) {
  CallShape shape{0, static_cast<int>(signature.arguments().size()),
                  static_cast<int>(signature.results().size())};
  for (const auto* types : {&signature.arguments(), &signature.results()}) {
    for (const Type type : *types) shape.word_bytes = std::max(shape.word_bytes, type.bytes());
  }
  return shape;
}

std::string compile_timers(GpuPlatform platform, const std::string& architecture,
                           const KernelSource& source, bool flush) {
  const CallShape shape = shape_of(source.operation.signature);
  const std::string_view word = shape.word_bytes == 2   ? "short"
                                : shape.word_bytes == 4 ? "int"
                                                        : "long long";
  const std::string kernels = fmt::format(
      R"(
struct FpmathCall {{
  using Word = unsigned {};
  static constexpr int arguments = {};
  static constexpr int results = {};
  FPMATH_TIMER_FUNCTION static unsigned varied(int i) {{ return {}; }}
  FPMATH_TIMER_FUNCTION static void run(const Word* fpmath_x, Word* fpmath_y) {{
{}}}
}};
extern "C" __global__ void __launch_bounds__(fpmath::timers::max_lanes, 1)
{}(const FpmathCall::Word* pool, int calls, unsigned first, unsigned count, fpmath::timers::LaneCycles* out) {{
  fpmath::timers::time_wave<FpmathCall>(pool, calls, first, count, out);
}}
extern "C" __global__ void {}(void* memory) {{ fpmath::timers::sweep<FpmathCall, 1>(memory); }}
extern "C" __global__ void {}(void* memory) {{
  fpmath::timers::sweep<FpmathCall, fpmath::timers::register_rounds>(memory);
}}
)",
      word, shape.arguments, shape.results, varied_text(source.operation.signature),
      call_text(platform, source), timer_kernel_names[0], timer_kernel_names[1],
      timer_kernel_names[2]);
  return compile_around(platform, architecture, source, flush, {timers_text, kernels});
}

std::unique_ptr<GpuTimer> runtime_timer(GpuPlatform platform, const KernelSource& source,
                                        bool flush) {
  const std::string image =
      compile_timers(platform, gpu_info(platform).architecture, source, flush);
  return on_gpu<std::unique_ptr<GpuTimer>>(platform, [&](auto p) {
    return load_timer<p()>(image, shape_of(source.operation.signature));
  });
}

}  // namespace fpmath
