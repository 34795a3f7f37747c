#include "fpmath/gpu/subject/ported_library.h"

#include <fmt/format.h>

#include "fpmath/gpu/subject/fused_subject.h"
#include "fpmath/gpu/subject/guarded_library.h"
#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/source_file.h"
#include "fpmath/utils/subject/worker/contained.h"

namespace fpmath {
namespace {

constexpr std::string_view ported_prefix = "cuda:";

class PortedAuditor final : public DeviceAuditor {
 public:
  explicit PortedAuditor(KernelSource source) : fused_(std::move(source)) {}

  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial& trial, const EnclosureTable& table,
                                                 int, std::size_t) const override {
    return host_sweeper(trial, &table);
  }
  [[nodiscard]] std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                              const Tile& tile, int threads) const override {
    return fused_.sweep_tile(trial, ranges, tile, threads);
  }

 private:
  mutable FusedSubject fused_;
};

}  // namespace

bool is_ported_file(const std::string& spec) {
  return spec.starts_with(ported_prefix) && is_c_or_cpp_file(spec);
}

std::unique_ptr<Library> open_ported_file(const std::string& spec, const LibraryOptions& options) {
  const std::string file = spec.substr(ported_prefix.size());
  const std::string path = existing_file(file);
  const GpuInfo device = gpu_info(GpuPlatform::cuda);
  const std::string text = text_of_source(path);
  // The two compilers contract in different places, so neither does unless the user says so.
  LibraryOptions for_host = options;
  for_host.flags.insert(for_host.flags.begin(), {"-ffp-contract=off", "-frounding-math"});
  const auto find_route = [=](const Subject& host) {
    const KernelSource source{.operation = host.operation(),
                              .symbol = symbol_from(options.symbol, host.operation().name()),
                              .path = path,
                              .text = text,
                              .flags = options.flags,
                              .is_plain_c = true};
    return DeviceRoute{
        .most_judged_on_host = SIZE_MAX,
        .judges_clusters = false,
        .open = [=] { return std::make_shared<PortedAuditor>(source); },
        .sweeps_tiles = true,
        .own_build = fmt::format("{} ({}), by NVRTC {}", device.name, device.architecture,
                                 kernel_compiler_version(GpuPlatform::cuda)),
        .name_prefix = std::string(ported_prefix)};
  };
  return guarded_library(open_contained(file, for_host), find_route);
}

}  // namespace fpmath
