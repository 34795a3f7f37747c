#include "fpmath/gpu/subject/device_program.h"

#include "fpmath/gpu/audit/device_sweeper.h"
#include "fpmath/gpu/subject/device_memory_handle.h"
#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/subject/program/program_subject.h"

namespace fpmath {
namespace {

class ProgramAuditor final : public DeviceAuditor {
 public:
  explicit ProgramAuditor(const ProgramSubject& program) : program_(program) {}

  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial& trial, const EnclosureTable& table,
                                                 int threads,
                                                 std::size_t queue_size) const override {
    SweepDevice device = sweep_device(GpuPlatform::cuda, queue_size);
    float* const start = device.judge->results();
    const auto handle = on_gpu<std::array<std::byte, 64>>(
        GpuPlatform::cuda, [&](auto p) { return device_memory_handle<p()>(start); });
    device.start = [=, this, &trial](std::size_t mode, Piece inputs, const float* results) {
      const auto offset = static_cast<std::uint32_t>((results - start) * sizeof(float));
      program_.call_on_device({handle, offset, inputs.first}, inputs.count, trial.modes[mode]);
    };
    return device_sweeper(std::move(device), trial, table, threads);
  }

 private:
  const ProgramSubject& program_;
};

}  // namespace

std::optional<DeviceRoute> route_through_shared_memory(const Subject& subject) {
  const auto* program = dynamic_cast<const ProgramSubject*>(&subject);
  const Signature& signature = subject.operation().signature;
  const std::vector<Type> one_binary32{FormatId::binary32};
  if (program == nullptr || !program->function().description.offers("cuda") ||
      signature.arguments() != one_binary32 || signature.results() != one_binary32) {
    return std::nullopt;
  }
  return DeviceRoute{.most_judged_on_host = Piece::max_size,
                     .judges_clusters = false,
                     .open = [program] { return std::make_shared<ProgramAuditor>(*program); }};
}

}  // namespace fpmath
