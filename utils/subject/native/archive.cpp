#include "fpmath/utils/subject/native/archive.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/native/builds.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

using Symbols = std::vector<std::string>;

/// What a wrapper points to: the symbols of the functions and formulas whose names it `knows`.
Symbols symbols_to_wrap(const std::string& pattern, const Variant& variant,
                        const std::function<bool(std::string_view)>& knows) {
  Symbols symbols;
  for (const Operation& operation : all_operations()) {
    if (!knows(operation.function->name)) continue;
    for (const Operation& output : operation.outputs())
      std::ranges::move(symbols_in_file(output, pattern, variant), std::back_inserter(symbols));
  }
  for (const NamedFormula& formula : named_formulas()) {
    if (!knows(formula.name)) continue;
    for (const FormatId format : all_formats)
      symbols.push_back(
          symbol_from(pattern, fmt::format("{}{}", formula.name, layout_of(format).suffix)));
  }
  return symbols;
}

/// The path of a wrapper for those of `symbols` that are `defined`. Stored checkpoints hold build
/// ids that came from this source text and this command.
std::string link_wrapper(const std::string& path, const Symbols& defined, const Symbols& symbols) {
  return built_file("archive", [&](const TemporaryDirectory& directory, const std::string& output) {
    // A hidden symbol cannot be exported, but a pointer to it can.
    std::ofstream source(directory / "entries.c");
    std::set<std::string> done;
    for (const std::string& symbol : symbols) {
      if (!std::ranges::binary_search(defined, symbol) || !done.insert(symbol).second) continue;
      source << fmt::format(
          "__attribute__((visibility(\"hidden\"))) void {0}(void);\n"
          "void (*const fpmath_entry_{0})(void) = {0};\n",
          symbol);
    }
    source.close();
    run_compiler(path, compiler_command(false, {{"-shared", "-fPIC", "-fno-builtin", "-w"},
                                                {directory / "entries.c", path},
                                                {"-Wl,--exclude-libs,ALL,--build-id,--gc-sections",
                                                 "-lm", "-o", output}}));
  });
}

constexpr std::string_view known_to_16c25fd =
    "exp exp2 exp10 expm1 exp2m1 exp10m1 log log2 log10 log1p log2p1 log10p1 sin cos tan sinpi "
    "cospi tanpi asin acos atan asinpi acospi atanpi sinh cosh tanh asinh acosh atanh erf erfc "
    "tgamma lgamma cbrt sqrt rsqrt j0 j1 y0 y1 pow atan2 hypot fmod remainder ";
constexpr std::string_view added_by_579190f =
    "atan2pi powr pown rootn compoundn jn yn sincos sincospi lgamma_r logp1 gamma ceil floor "
    "trunc round roundeven nearbyint rint lround lrint llround llrint fromfp fromfpx ufromfp "
    "ufromfpx frexp modf remquo ldexp scalbn scalbln logb ilogb llogb scalb significand drem "
    "nextafter nexttoward nextup nextdown fdim fmaximum_num fmaximum fmax fminimum_num fminimum "
    "fmin fmaximum_mag_num fmaximum_mag fmaxmag fminimum_mag_num fminimum_mag fminmag isnan "
    "issignaling iscanonical finite fabs copysign totalorder totalordermag getpayload setpayload "
    "setpayloadsig canonicalize fma add sub mul div cabs carg creal cimag conj cproj cpow cexp "
    "clog clog10 csqrt cacos cacosh csinh csin ccosh ccos ctanh ctan casinh casin catanh catan "
    "sigmoid silu gelu gelu_tanh softplus mish erfinv reciprocal ";

/// The build ids of the two releases' wrappers.
Symbols released_ids(const SubjectInfo& info, const std::string& pattern) {
  const Symbols first = split_words(known_to_16c25fd);
  const Symbols added = split_words(added_by_579190f);
  Symbols of_first{pattern};
  for (const Operation& operation : all_operations()) {
    const bool has_format =
        operation.format <= FormatId::binary64 && !operation.function->narrows();
    if (pattern.empty() && has_format && std::ranges::count(first, operation.function->name) > 0)
      of_first.push_back(operation.name());
  }
  LibraryName name(info.library.substr(without_variant(info.library).size()));
  const Symbols of_second = symbols_to_wrap(pattern, take_variant(name), [&](std::string_view one) {
    return std::ranges::count(first, one) + std::ranges::count(added, one) > 0;
  });
  const Symbols defined = defined_functions(info.file, false);
  return {build_id_of(link_wrapper(info.file, defined, of_first)),
          build_id_of(link_wrapper(info.file, defined, of_second))};
}

}  // namespace

bool is_archive(const std::string& path) { return lower_case(path).ends_with(".a"); }

std::string hash_of_members(const std::string& path) {
  return found_once("members", [&] {
    const ProcessResult members = run_process({"ar", "p", path});
    if (!members.succeeded) throw Error("cannot read the members of '{}'", path);
    return fmt::format("{:016x}", hash_of(std::as_bytes(std::span(members.output))));
  });
}

bool has_integer_bfloat16(const std::vector<std::string>& defined) {
  // LLVM libc's bfloat16 is a struct, and its namespace is in the names of its C++ functions.
  return std::ranges::any_of(defined, [](const std::string& name) {
    return name.find("__llvm_libc") != std::string::npos;
  });
}

std::unique_ptr<SymbolLibrary> open_archive(const std::string& spec, const std::string& path,
                                            const LibraryOptions& options, const Variant& variant) {
  const Symbols defined = defined_functions(path, false);
  const SharedObject wrapper(link_wrapper(
      path, defined,
      symbols_to_wrap(options.symbol, variant, [](std::string_view) { return true; })));
  auto library = std::make_unique<SymbolLibrary>(spec, wrapper, options.symbol, options.signature);
  library->info.build_id = hash_of_members(path);
  library->is_wrapped = true;
  library->find = [wrapper](const std::string& name) {
    void* pointer = wrapper.find("fpmath_entry_" + name);
    return pointer != nullptr ? *static_cast<void**>(pointer) : nullptr;
  };
  library->functions = [names = defined] { return names; };
  if (has_integer_bfloat16(defined)) library->linkage.convention.bfloat16 = NarrowRegister::integer;
  return library;
}

bool is_released_id(const SubjectInfo& info, const std::string& build_id) {
  constexpr std::string_view option = "--symbol=";
  std::string pattern;
  for (const std::string& argument : info.arguments) {
    if (argument.starts_with(option)) pattern = argument.substr(option.size());
  }
  // `audit all` asks for each of hundreds of functions.
  thread_local std::map<Symbols, Symbols> linked;
  Symbols& ids = linked[{info.library, info.build_id, pattern}];
  if (ids.empty()) ids = released_ids(info, pattern);
  return std::ranges::count(ids, build_id) > 0;
}

}  // namespace fpmath::inline subject
