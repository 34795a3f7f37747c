#include "fpmath/gpu/subject/gpu_subject.h"

#include <array>
#include <mutex>

#include "fpmath/gpu/audit/device_cluster.h"
#include "fpmath/gpu/audit/device_sweeper.h"
#include "fpmath/gpu/audit/device_tiles.h"
#include "fpmath/gpu/subject/device_kernel.h"
#include "fpmath/gpu/subject/fused_subject.h"
#include "fpmath/gpu/subject/kernel_reproducer.h"
#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/hash.h"

namespace fpmath {
namespace {

class GpuSubject final : public Subject, public DeviceAuditor, public DeviceFunction {
 public:
  GpuSubject(GpuPlatform platform, const Operation& operation, SubjectInfo info,
             std::optional<KernelSource> source, const std::string& image)
      : Subject(operation, std::move(info),
                // The flush mode is a compiler's option, and is for binary32 alone.
                device_abilities(Piece::max_size, true,
                                 source && operation.format == FormatId::binary32)),
        platform_(platform),
        source_(std::move(source)) {
    kernels_[0] = on_gpu<std::unique_ptr<DeviceKernel>>(platform, [&](auto p) {
      return source_ ? load_kernel<p()>(image) : own_expf_kernel<p()>();
    });
    if (platform == GpuPlatform::cuda && source_) fused_ = std::make_unique<FusedSubject>(*source_);
  }

  void call(const Batch& batch, Mode mode) const override {
    const std::scoped_lock lock(mutex_);
    DeviceKernel& kernel = kernel_in(mode);
    try {
      kernel.compute(batch, operation());
    } catch (const Error& fault) {
      throw WorkerFailure(fmt::format("faulted on the device ({})", fault.what()));
    }
  }

  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    return kernel_reproducer(platform_, *this,
                             source_ ? source_->flags : std::vector<std::string>{}, repeat);
  }

  [[nodiscard]] GpuPlatform platform() const override { return platform_; }
  [[nodiscard]] const std::optional<KernelSource>& source() const override { return source_; }

  [[nodiscard]] const DeviceAuditor* device_auditor() const override { return this; }
  [[nodiscard]] bool judges_clusters() const override { return true; }

  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial& trial, const EnclosureTable& table,
                                                 int threads,
                                                 std::size_t queue_size) const override {
    if (operation().format != FormatId::binary32 || operation().result_type() != FormatId::binary32)
      return host_sweeper(trial, &table);
    SweepDevice device = sweep_device(platform_, queue_size);
    device.start = [this, modes = trial.modes](std::size_t mode, Piece inputs, float* results) {
      kernel_in(modes[mode]).start(inputs.first, inputs.count, results);
    };
    return device_sweeper(std::move(device), trial, table, threads);
  }

  [[nodiscard]] std::optional<ClusterVerdicts> judge_cluster(const Cluster& cluster,
                                                             const Input& others, Mode mode,
                                                             const Limit& limit) const override {
    const Operation& called = operation();
    if (called.arity() > 2 || !called.signature.is_plain()) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    if (!clusters_) {
      clusters_ = on_gpu<std::unique_ptr<DeviceClusters>>(
          platform_, [&](auto p) { return make_device_clusters<p()>(called.format); });
    }
    return clusters_->judge(
        cluster, called.arity() == 2 ? std::optional<std::uint64_t>(others[1]) : std::nullopt,
        {mode.rounding, effect_of(mode.denormals)}, limit,
        [&](void* x, void* y, void* results, std::uint32_t count) {
          kernel_in(mode).start(x, y, results, count);
        });
  }

  [[nodiscard]] bool judges_tiles(const Trial& trial) const override {
    return can_judge_tiles(trial);
  }
  [[nodiscard]] std::optional<std::vector<Tally>> judge_tile(const Trial& trial,
                                                             std::span<const Range> ranges,
                                                             const Tile& tile) const override {
    if (const std::scoped_lock lock(mutex_); !tiles_) {
      tiles_ = std::make_unique<TileDevice>(tile_device(platform_, mutex_));
      tiles_->start = [this](Mode mode, void* x, void* y, void* results, std::uint32_t count) {
        kernel_in(mode).start(x, y, results, count);
      };
    }
    return judge_tile_on(*tiles_, trial, ranges, tile);
  }

  [[nodiscard]] bool sweeps_tiles(const Trial& trial) const override {
    return fused_ && can_fuse(trial);
  }
  [[nodiscard]] std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                              const Tile& tile, int threads) const override {
    return fused_->sweep_tile(trial, ranges, tile, threads);
  }

 private:
  DeviceKernel& kernel_in(Mode mode) const {
    std::unique_ptr<DeviceKernel>& loaded = kernels_[mode.denormals == Denormals::ieee ? 0 : 1];
    if (!loaded && source_) {
      const Preparing compiling;
      const std::string image =
          compile_kernel(platform_, gpu_info(platform_).architecture, *source_, true);
      loaded = on_gpu<std::unique_ptr<DeviceKernel>>(
          platform_, [&](auto p) { return load_kernel<p()>(image); });
    }
    return *loaded;
  }

  GpuPlatform platform_;
  std::optional<KernelSource> source_;
  std::unique_ptr<FusedSubject> fused_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<DeviceClusters> clusters_;
  mutable std::unique_ptr<TileDevice> tiles_;
  /// Without and with flushing.
  mutable std::array<std::unique_ptr<DeviceKernel>, 2> kernels_;
};

}  // namespace

Abilities device_abilities(std::size_t batch_size, bool has_subnormals, bool can_flush) {
  const auto has = [&](Denormals mode) {
    return mode == Denormals::ieee ? has_subnormals : can_flush && flushes_results(mode);
  };
  return {
      .batch_size = batch_size,
      .roundings = which_of(all_roundings, [](Rounding mode) { return mode == Rounding::nearest; }),
      .denormals = which_of(all_denormals, has),
      .ftz_implies_daz = true};
}

std::unique_ptr<Subject> gpu_subject(GpuPlatform platform, const Operation& operation,
                                     SubjectInfo info, const std::optional<KernelSource>& source) {
  std::string image;
  if (source) {
    image = compile_kernel(platform, gpu_info(platform).architecture, *source, false);
    info.build_id = fmt::format("{:016x}", hash_of(std::as_bytes(std::span(image))));
  }
  return std::make_unique<GpuSubject>(platform, operation, std::move(info), source, image);
}

}  // namespace fpmath
