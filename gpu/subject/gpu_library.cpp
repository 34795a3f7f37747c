#include "fpmath/gpu/subject/gpu_library.h"

#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/gpu/subject/file_functions.h"
#include "fpmath/gpu/subject/gpu_subject.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/own_library.h"

namespace fpmath {
namespace {

enum class Origin { builtin, fast, own, file };

class GpuLibrary final : public Library {
 public:
  GpuLibrary(GpuPlatform platform, std::string spec, Origin origin, LibraryOptions options)
      : platform_(platform), spec_(std::move(spec)), origin_(origin), options_(std::move(options)) {
    require_identifier(options_.symbol);
    if (origin == Origin::file) {
      path_ = existing_file(spec_);
      text_ = text_of_source(path_);
    }
    device_ = gpu_info(platform);
  }

  [[nodiscard]] bool is_compiled() const override { return origin_ != Origin::own; }

  [[nodiscard]] bool has(const Operation& operation) const override {
    if (origin_ != Origin::file) return !symbol_for(operation).empty();
    // One of another type is not passed over: `subject` says what is wrong.
    if (!names_) names_ = functions_of_file(platform_, device_.architecture, path_, options_.flags);
    const std::string symbol = symbol_for(operation);
    return names_->contains(symbol.substr(symbol.rfind(':') + 1));
  }

  [[nodiscard]] Exports exports() const override {
    if (origin_ != Origin::file) return {};
    Exports callers;
    for (const Operation& operation : all_operations()) {
      if (has(operation)) callers.emplace(symbol_for(operation), operation.name());
    }
    return callers;
  }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    if (device_type(platform_, operation.type).name.empty())
      throw Error("{} lacks the {} format of {}", device_.name, name(operation.format),
                  operation.name());
    if (!has_device_signature(operation)) {
      throw Error("{} is {}, which fpmath cannot call on a GPU", operation.name(),
                  operation.signature.declaration());
    }
    const std::string symbol = symbol_for(operation);
    if (symbol.empty()) throw Error("{} has no {}", spec_, operation.name());
    SubjectInfo info =
        origin_ == Origin::own
            ? own_info(spec_)
            : SubjectInfo{
                  .library = spec_, .version = kernel_compiler_version(platform_), .file = path_};
    info.symbol = symbol;
    info.target = fmt::format("{} ({})", device_.name, device_.architecture);
    std::optional<KernelSource> source;
    if (origin_ != Origin::own) source = {operation, symbol, path_, text_, options_.flags};
    return gpu_subject(platform_, operation, info, source);
  }

 private:
  [[nodiscard]] std::string symbol_for(const Operation& operation) const {
    if (origin_ == Origin::own) return operation.name() == "expf" ? "fpmath::expf_core" : "";
    if (origin_ == Origin::file) return symbol_from(options_.symbol, operation.name());
    return builtin_symbol(options_.symbol,
                          (platform_ == GpuPlatform::cuda ? cuda_builtin : hip_builtin)(
                              operation, origin_ == Origin::fast));
  }

  GpuPlatform platform_;
  std::string spec_;
  Origin origin_;
  LibraryOptions options_;
  std::string path_;
  std::string text_;
  GpuInfo device_;
  mutable std::optional<std::set<std::string>> names_;
};

}  // namespace

std::unique_ptr<Library> open_gpu_library(GpuPlatform platform, const std::string& spec,
                                          const LibraryOptions& options) {
  LibraryName name(spec);
  const Origin origin = name.take("fast")     ? Origin::fast
                        : name.take("fpmath") ? Origin::own
                                              : Origin::builtin;
  name.refuse_others({"fast", "fpmath"});
  if (origin == Origin::own && !options.symbol.empty())
    throw Error("--symbol does not apply to {}", spec);
  return std::make_unique<GpuLibrary>(platform, spec, origin, options);
}

std::unique_ptr<Library> open_gpu_file(GpuPlatform platform, const std::string& path,
                                       const LibraryOptions& options) {
  return std::make_unique<GpuLibrary>(platform, path, Origin::file, options);
}

}  // namespace fpmath
