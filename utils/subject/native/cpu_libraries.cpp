#include "fpmath/utils/subject/native/cpu_libraries.h"

#include <gnu/libc-version.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "fpmath/utils/subject/abi/symbol_forms.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/own_library.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"

namespace fpmath::inline subject {
namespace {

struct Request {
  const std::string& spec;
  LibraryName name;
  const LibraryOptions& options;
};

/// An archive does not say which release it is, but its Debian package does.
std::string package_version(const std::string& package) {
  if (!std::filesystem::exists("/usr/bin/dpkg-query")) return "";
  const ProcessResult result = run_process(
      {"/usr/bin/dpkg-query", "--show", "--showformat=${source:Upstream-Version}", package});
  return result.succeeded ? result.output.substr(0, result.output.find('~')) : "";
}

std::unique_ptr<Library> open_package(Request& request, const std::string& path,
                                      const std::string& package) {
  request.name.refuse_others({});
  if (!std::filesystem::exists(path)) {
    throw Error("{} is not installed: install {}, or give the archive's path", request.spec,
                package);
  }
  auto library = open_file(request.spec, path, request.options);
  library->info.version = package_version(package);
  return library;
}

std::unique_ptr<SymbolLibrary> open_glibc_part(const Request& request, const std::string& soname) {
  auto library = std::make_unique<SymbolLibrary>(request.spec, SharedObject(soname),
                                                 request.options.symbol, request.options.signature);
  library->info.version = gnu_get_libc_version();
  library->predates_c23 = strverscmp(gnu_get_libc_version(), "2.43") < 0;
  return library;
}

std::unique_ptr<Library> open_glibc(Request& request) {
  request.name.refuse_others({});
  return open_glibc_part(request, "libm.so.6");
}

std::unique_ptr<Library> open_llvm_libc(Request& request) {
  if (!cpu_has_fma()) throw Error("LLVM libc's archive needs FMA, which this processor lacks");
  const auto path = [](int release) {
    return fmt::format("/usr/lib/llvm-{}/lib/libllvmlibc.a", release);
  };
  int chosen = 22;
  for (int release = 17; release < 40; ++release) {
    if (std::filesystem::exists(path(release))) chosen = release;
  }
  return open_package(request, path(chosen), fmt::format("libllvmlibc-{}-dev", chosen));
}

std::unique_ptr<Library> open_musl(Request& request) {
  return open_package(request, "/usr/lib/" FPMATH_PROCESSOR "-linux-musl/libc.a", "musl-dev");
}

std::unique_ptr<Library> open_libmvec(Request& request) {
  Variant variant = take_variant(request.name, true);
  if (variant.isa == nullptr) {
    for (const VectorIsa& isa : vector_isas()) {
      if (isa.abi_letter != 0 && isa.is_present()) variant.isa = &isa;
    }
  }
  auto library = open_glibc_part(request, "libmvec.so.1");
  library->symbols_for = [variant](const Operation& one) { return abi_symbols(one, variant); };
  return library;
}

std::unique_ptr<Library> open_sleef(Request& request) {
  const Variant variant = take_variant(request.name);
  auto library = open_file(request.spec, SharedObject("libsleef.so.3").path(), request.options);
  library->symbols_for = [variant](const Operation& one) { return sleef_symbols(one, variant); };
  return library;
}

std::unique_ptr<Library> open_own(Request& request) {
  const bool simd = request.name.take("simd");
  request.name.refuse_others({"simd"});
  if (!request.options.symbol.empty()) throw Error("--symbol does not apply to {}", request.spec);
  return own_library(request.spec, simd);
}

struct NamedLibrary {
  std::string_view name;
  std::unique_ptr<Library> (*open)(Request&);
};

constexpr std::array<NamedLibrary, 6> named_libraries{{{system_library, open_glibc},
                                                       {"llvm-libc", open_llvm_libc},
                                                       {"musl", open_musl},
                                                       {"sleef", open_sleef},
                                                       {"libmvec", open_libmvec},
                                                       {"fpmath", open_own}}};

}  // namespace

std::vector<std::string> cpu_library_names() {
  std::vector<std::string> names{"fpmath:simd", "sleef:u35"};
  for (const NamedLibrary& library : named_libraries) names.emplace_back(library.name);
  for (const VectorIsa& isa : vector_isas()) {
    names.push_back(fmt::format("sleef:{}", isa.name));
    names.push_back(fmt::format("sleef:u35:{}", isa.name));
    if (isa.abi_letter != 0) names.push_back(fmt::format("libmvec:{}", isa.name));
  }
  std::ranges::sort(names);
  return names;
}

std::unique_ptr<Library> open_cpu_library(const std::string& spec, const LibraryOptions& options) {
  if (is_path(spec)) {
    const std::string path = without_variant(spec);
    LibraryName name(spec.substr(path.size()));
    name.base = path;
    return open_file(spec, path, options, take_variant(name));
  }
  Request request{spec, LibraryName(spec), options};
  const auto* found = std::ranges::find(named_libraries, request.name.base, &NamedLibrary::name);
  return found != named_libraries.end() ? found->open(request) : nullptr;
}

}  // namespace fpmath::inline subject
