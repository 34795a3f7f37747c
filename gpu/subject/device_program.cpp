#include "fpmath/gpu/subject/device_program.h"

#include "fpmath/gpu/audit/device_sweeper.h"
#include "fpmath/gpu/subject/device_memory_handle.h"
#include "fpmath/utils/subject/program/program_subject.h"

namespace fpmath {
namespace {

class DeviceProgramSubject final : public ProgramSubject, public SelfJudging {
 public:
  using ProgramSubject::ProgramSubject;

  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial& trial, const EnclosureTable& table,
                                                 int threads,
                                                 std::size_t queue_size) const override {
    return std::make_unique<EitherSweeper>(
        *this, host_sweeper(trial, &table), [=, this, &trial, &table] {
          return device_sweeper(shared_device(trial, table, queue_size), trial, table, threads);
        });
  }

  [[nodiscard]] SideEffect remark() const override {
    return {{}, fault_.empty() ? "" : "results were judged on the host: " + fault_};
  }

 private:
  /// The host takes small sweeps, and all after a fault, whose input it can find.
  class EitherSweeper final : public Sweeper {
   public:
    using Start = std::function<std::unique_ptr<Sweeper>()>;

    EitherSweeper(const DeviceProgramSubject& subject, std::unique_ptr<Sweeper> on_host,
                  Start start)
        : subject_(subject), on_host_(std::move(on_host)), start_(std::move(start)) {}

    std::vector<Tally> sweep(std::span<const Piece> pieces) override {
      std::size_t inputs = 0;
      for (const Piece& piece : pieces) inputs += piece.count;
      try {
        if (subject_.fault_.empty() && inputs > Piece::max_size) {
          if (!on_device_) on_device_ = start_();
          return on_device_->sweep(pieces);
        }
      } catch (const std::runtime_error& fault) {
        subject_.fault_ = fault.what();
      }
      return on_host_->sweep(pieces);
    }

   private:
    const DeviceProgramSubject& subject_;
    std::unique_ptr<Sweeper> on_host_;
    Start start_;
    std::unique_ptr<Sweeper> on_device_;
  };

  [[nodiscard]] SweepDevice shared_device(const Trial& trial, const EnclosureTable& table,
                                          std::size_t queue_size) const {
    SweepDevice device = sweep_device(GpuPlatform::cuda, table, queue_size);
    float* const start = device.judge->results();
    const auto handle = on_gpu<std::array<std::byte, 64>>(
        GpuPlatform::cuda, [&](auto p) { return device_memory_handle<p()>(start); });
    device.start = [=, this, &trial](std::size_t mode, Piece inputs, const float* results) {
      const auto offset = static_cast<std::uint32_t>((results - start) * sizeof(float));
      call_on_device({handle, offset, inputs.first}, inputs.count, trial.modes[mode]);
    };
    return device;
  }

  /// Why the device is no longer used. Its sweeps run one at a time.
  mutable std::string fault_;
};

class DeviceProgramLibrary final : public Library {
 public:
  explicit DeviceProgramLibrary(std::unique_ptr<Library> program) : program_(std::move(program)) {}

  [[nodiscard]] bool has(const Operation& operation) const override {
    return program_->has(operation);
  }
  [[nodiscard]] std::vector<Export> exports() const override { return program_->exports(); }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    std::unique_ptr<Subject> plain = program_->subject(operation);
    const auto* started = dynamic_cast<const ProgramSubject*>(plain.get());
    if (started == nullptr) return plain;
    const ProgramFunction& function = started->function();
    const std::vector<Type> one_binary32{FormatId::binary32};
    if (!function.description.offers("cuda") || operation.signature.arguments() != one_binary32 ||
        operation.signature.results() != one_binary32) {
      return plain;
    }
    return std::make_unique<DeviceProgramSubject>(operation, plain->info(), function);
  }

 private:
  std::unique_ptr<Library> program_;
};

}  // namespace

std::unique_ptr<Library> judged_on_device(std::unique_ptr<Library> program) {
  return std::make_unique<DeviceProgramLibrary>(std::move(program));
}

}  // namespace fpmath
