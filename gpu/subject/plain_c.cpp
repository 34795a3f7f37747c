#include "fpmath/gpu/subject/plain_c.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "fpmath/gpu/subject/file_functions.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

constexpr std::string_view text_of_c_library =
#include "c_library.inc"
    ;

/// Each is an empty file, since c_library.cuh or the compiler has what can be had of it.
constexpr std::string_view standard_headers =
    "assert.h errno.h fenv.h float.h inttypes.h limits.h math.h stdbool.h stddef.h stdint.h "
    "stdio.h stdlib.h string.h cassert cerrno cfenv cfloat climits cmath cstddef cstdint cstring";

struct ModeNames {
  std::string_view in_c;
  std::string_view in_ptx;
};

ModeNames names_of(Rounding rounding) {
  if (rounding == Rounding::nearest) return {"FE_TONEAREST", ".rn"};
  if (rounding == Rounding::zero) return {"FE_TOWARDZERO", ".rz"};
  return rounding == Rounding::up ? ModeNames{"FE_UPWARD", ".rp"} : ModeNames{"FE_DOWNWARD", ".rm"};
}

void set_modifier(std::string& line, std::string_view modifier) {
  // `.rn` rounds to a floating-point number, and `.rni` to a whole one.
  for (const std::string_view nearest : {".rn.", ".rni."}) {
    if (const std::size_t at = line.find(nearest); at != std::string::npos) {
      line.replace(at, modifier.size(), modifier);
      return;
    }
  }
  // Where contraction is allowed, these come with no modifier.
  for (const std::string_view bare :
       {"add.f64", "sub.f64", "mul.f64", "add.f32", "sub.f32", "mul.f32"}) {
    if (const std::size_t at = line.find(bare); at != std::string::npos)
      line.insert(at + 3, modifier);
  }
}

}  // namespace

std::string with_rounding(std::string_view ptx, Rounding rounding) {
  std::istringstream lines{std::string(ptx)};
  std::string changed;
  bool is_function = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.find(".entry ") != std::string::npos) is_function = false;
    if (line.find(".func ") != std::string::npos) is_function = true;
    if (is_function && rounding != Rounding::nearest && !line.ends_with("// in every mode"))
      set_modifier(line, names_of(rounding).in_ptx);
    changed.append(line) += '\n';
  }
  return changed;
}

std::string compile_plain_c(const std::string& architecture, const KernelSource& source,
                            Rounding rounding, const KernelText& kernels) {
  const TemporaryDirectory headers;
  for (const std::string& header : split_words(standard_headers, " "))
    const std::ofstream empty(headers / header);
  KernelSource changed = source;
  changed.flags = macro_and_include_flags(source.flags);
  bool contracts = false;
  for (const std::string& flag : source.flags) {
    if (flag.starts_with("-ffp-contract=")) contracts = flag != "-ffp-contract=off";
  }
  changed.flags.insert(changed.flags.end(),
                       {"-std=c++20", "-default-device", "--device-int128", "-w",
                        "-I" + headers / "", fmt::format("--fmad={}", contracts),
                        fmt::format("-DFPMATH_ROUNDING={}", names_of(rounding).in_c)});
  // At its usual level, the compiler turns -(x * c) into x * -c, which holds only to nearest.
  if (rounding != Rounding::nearest) changed.flags.emplace_back("--Ofast-compile=min");
  const std::string before = fmt::format("{}{}", kernels.before, text_of_c_library);
  const std::string ptx =
      compile_around(GpuPlatform::cuda, architecture, changed, false, {before, kernels.after});
  return with_rounding(ptx.c_str(), rounding);
}

}  // namespace fpmath
