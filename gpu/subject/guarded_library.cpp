#include "fpmath/gpu/subject/guarded_library.h"

#include <mutex>

#include "fpmath/gpu/audit/device_tiles.h"
#include "fpmath/gpu/audit/fused_sweeper.h"
#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

SubjectInfo with_prefix(const std::string& prefix, SubjectInfo info) {
  info.library.insert(0, prefix);
  return info;
}

class GuardedSubject final : public Subject, public DeviceAuditor {
 public:
  GuardedSubject(std::unique_ptr<Subject> safe, DeviceRoute route)
      : Subject(safe->operation(), with_prefix(route.name_prefix, safe->info()), safe->abilities()),
        safe_(std::move(safe)),
        route_(std::move(route)) {}

  [[nodiscard]] const Subject& unwrapped() const override { return safe_->unwrapped(); }
  void call(const Batch& batch, Mode mode) const override { safe_->call(batch, mode); }
  [[nodiscard]] bool has_signals() const override { return safe_->has_signals(); }
  [[nodiscard]] Observation observe(const Input& input, Mode mode, Signals before) const override {
    return safe_->observe(input, mode, before);
  }
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    return safe_->reproducer(repeat);
  }
  [[nodiscard]] double time(const Batch& batch, Mode mode, TimingKind timing) const override {
    return safe_->time(batch, mode, timing);
  }
  [[nodiscard]] Dependencies opened() const override { return safe_->opened(); }
  [[nodiscard]] SideEffects side_effects() const override {
    report_fault();
    SideEffects effects = safe_->side_effects();
    if (!why_on_host_.empty()) {
      merge_effects(effects, {{no_input, "judged_on_host",
                               "results were judged on the host: " + why_on_host_}});
    }
    return effects;
  }

  [[nodiscard]] const DeviceAuditor* device_auditor() const override { return this; }
  [[nodiscard]] bool judges_clusters() const override { return route_.judges_clusters; }

  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial& trial, const EnclosureTable& table,
                                                 int threads,
                                                 std::size_t queue_size) const override {
    return std::make_unique<GuardedSweeper>(*this, trial, table, [=, this, &trial, &table] {
      return device().sweeper(trial, table, threads, queue_size);
    });
  }

  [[nodiscard]] std::optional<ClusterVerdicts> judge_cluster(const Cluster& cluster,
                                                             const Input& others, Mode mode,
                                                             const Limit& limit) const override {
    if (!judges_clusters()) return std::nullopt;
    // A search turns to the device after an eighth as many results as a sweep.
    const std::uint64_t so_far = cluster_inputs_ += cluster.size;
    if (8 * so_far <= route_.most_judged_on_host) return std::nullopt;
    std::optional<ClusterVerdicts> verdicts;
    try_device([&] { (void)device(); },
               [&] { verdicts = device().judge_cluster(cluster, others, mode, limit); }, others,
               mode);
    return verdicts;
  }

  /// A device that judges clusters has its arguments in arrays, which is all that tiles need.
  [[nodiscard]] bool judges_tiles(const Trial& trial) const override {
    return judges_clusters() && can_judge_tiles(trial);
  }
  [[nodiscard]] std::optional<std::vector<Tally>> judge_tile(const Trial& trial,
                                                             std::span<const Range> ranges,
                                                             const Tile& tile) const override {
    std::optional<std::vector<Tally>> tallies;
    try_device([&] { (void)device(); }, [&] { tallies = device().judge_tile(trial, ranges, tile); },
               {tile.first}, trial.modes.front());
    return tallies;
  }

  [[nodiscard]] std::string own_build() const override { return route_.own_build; }
  [[nodiscard]] bool sweeps_tiles(const Trial& trial) const override {
    return route_.sweeps_tiles && can_fuse(trial);
  }
  /// The host could not take over so long a sweep, so the device's errors end it.
  [[nodiscard]] std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges,
                                              const Tile& tile, int threads) const override {
    return device().sweep_tile(trial, ranges, tile, threads);
  }

 private:
  class GuardedSweeper final : public Sweeper {
   public:
    using Start = std::function<std::unique_ptr<Sweeper>()>;

    GuardedSweeper(const GuardedSubject& subject, const Trial& trial, const EnclosureTable& table,
                   Start start)
        : subject_(subject), trial_(trial), table_(table), start_(std::move(start)) {}

    std::vector<Tally> sweep(std::span<const Piece> pieces) override {
      std::size_t inputs = 0;
      for (const Piece& piece : pieces) inputs += piece.count;
      std::vector<Tally> tallies;
      if (inputs > subject_.route_.most_judged_on_host) {
        subject_.try_device(
            [&] {
              if (!on_device_) on_device_ = start_();
            },
            [&] { tallies = on_device_->sweep(pieces); }, {pieces.front().first},
            trial_.modes.front());
      }
      if (!tallies.empty()) return tallies;
      if (!on_host_) on_host_ = host_sweeper(trial_, &table_);
      tallies = on_host_->sweep(pieces);
      subject_.report_fault();
      return tallies;
    }

   private:
    const GuardedSubject& subject_;
    const Trial& trial_;
    const EnclosureTable& table_;
    Start start_;
    std::unique_ptr<Sweeper> on_device_;
    std::unique_ptr<Sweeper> on_host_;
  };

  [[nodiscard]] const DeviceAuditor& device() const {
    if (!device_) device_ = route_.open();
    return *device_;
  }

  /// Runs `set_up` and then `work`, whose calls are near `input`. After any failure it runs nothing
  /// more, since a fault spoils a process's use of the device for good.
  void try_device(const std::function<void()>& set_up, const std::function<void()>& work,
                  const Input& input, Mode mode) const {
    std::unique_lock lock(mutex_);
    if (!why_on_host_.empty()) return;
    bool is_set_up = false;
    try {
      set_up();
      is_set_up = true;
      // Other threads may prepare their work meanwhile.
      lock.unlock();
      work();
    } catch (const WorkerFailure& refusal) {
      if (is_set_up) lock.lock();
      // Another program could not put its results in this process's memory.
      why_on_host_ = refusal.what();
    } catch (const Error& error) {
      if (is_set_up) lock.lock();
      why_on_host_ = error.what();
      if (!is_set_up || fault_) return;
      fault_.emplace(fmt::format("faulted on the device ({}) in a long run of calls, but not when "
                                 "they were repeated",
                                 error.what()),
                     input, mode);
    }
  }

  void report_fault() const {
    const std::scoped_lock lock(mutex_);
    if (fault_) throw SubjectFailure(*fault_);
  }

  std::unique_ptr<Subject> safe_;
  DeviceRoute route_;
  mutable std::atomic<std::size_t> cluster_inputs_ = 0;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const DeviceAuditor> device_;
  mutable std::string why_on_host_;
  mutable std::optional<SubjectFailure> fault_;
};

class GuardedLibrary final : public Library {
 public:
  GuardedLibrary(std::unique_ptr<Library> safe, FindRoute find_route)
      : safe_(std::move(safe)), find_route_(std::move(find_route)) {}

  [[nodiscard]] bool is_compiled() const override { return safe_->is_compiled(); }
  [[nodiscard]] bool has(const Operation& operation) const override {
    return safe_->has(operation);
  }
  [[nodiscard]] Exports exports() const override { return safe_->exports(); }
  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    std::unique_ptr<Subject> safe = safe_->subject(operation);
    std::optional<DeviceRoute> route = find_route_(*safe);
    if (!route) return safe;
    return std::make_unique<GuardedSubject>(std::move(safe), std::move(*route));
  }

 private:
  std::unique_ptr<Library> safe_;
  FindRoute find_route_;
};

}  // namespace

std::unique_ptr<Library> guarded_library(std::unique_ptr<Library> safe, FindRoute find_route) {
  return std::make_unique<GuardedLibrary>(std::move(safe), std::move(find_route));
}

FindRoute route_through(std::function<std::unique_ptr<Library>()> open_here, bool sweeps_tiles) {
  return [open_here = std::move(open_here), sweeps_tiles](const Subject& safe) {
    const auto open = [open_here, &safe] {
      const std::shared_ptr<const Subject> here = open_here()->subject(safe.operation());
      return std::shared_ptr<const DeviceAuditor>(here, here->device_auditor());
    };
    return DeviceRoute{.most_judged_on_host = 1 << 26,
                       .judges_clusters = true,
                       .open = open,
                       .sweeps_tiles = sweeps_tiles};
  };
}

}  // namespace fpmath
