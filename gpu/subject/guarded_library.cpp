#include "fpmath/gpu/subject/guarded_library.h"

#include <mutex>

#include "fpmath/utils/audit/search/cluster.h"
#include "fpmath/utils/audit/sweep/sweep.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

using OpenHere = std::function<std::unique_ptr<Library>()>;

/// So many results come back sooner than this process could start to use the device.
constexpr std::size_t most_judged_on_host = 1 << 26;

class GuardedSweeper final : public Sweeper {
 public:
  GuardedSweeper(const OpenHere& open_here, const Trial& trial, const EnclosureTable& table,
                 int threads, std::size_t queue_size)
      : open_here_(open_here),
        trial_(trial),
        table_(table),
        threads_(threads),
        queue_size_(queue_size) {}

  std::vector<Tally> sweep(std::span<const Piece> pieces) override {
    std::size_t inputs = 0;
    for (const Piece& piece : pieces) inputs += piece.count;
    try {
      if (!faulted_ && inputs > most_judged_on_host) return on_device().sweep(pieces);
    } catch (const Error&) {
      faulted_ = true;
    }
    return host_sweeper(trial_, &table_)->sweep(pieces);
  }

 private:
  Sweeper& on_device() {
    if (!on_device_) {
      here_ = open_here_()->subject(trial_.operation());
      on_device_ =
          dynamic_cast<const SelfJudging&>(*here_).sweeper(trial_, table_, threads_, queue_size_);
    }
    return *on_device_;
  }

  const OpenHere& open_here_;
  const Trial& trial_;
  const EnclosureTable& table_;
  int threads_;
  std::size_t queue_size_;
  std::unique_ptr<Subject> here_;
  std::unique_ptr<Sweeper> on_device_;
  bool faulted_ = false;
};

class GuardedSubject final : public Subject, public SelfJudging, public JudgesClusters {
 public:
  GuardedSubject(std::unique_ptr<Subject> contained, OpenHere open_here)
      : Subject(contained->operation(), contained->info()),
        contained_(std::move(contained)),
        open_here_(std::move(open_here)) {}

  void call(const Batch& batch, Mode mode) const override { contained_->call(batch, mode); }
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    return contained_->reproducer(repeat);
  }
  [[nodiscard]] double time(const Batch& batch, Mode mode, TimingKind timing) const override {
    return contained_->time(batch, mode, timing);
  }
  [[nodiscard]] std::size_t batch_size() const override { return contained_->batch_size(); }
  [[nodiscard]] bool supports(Rounding mode) const override { return contained_->supports(mode); }
  [[nodiscard]] bool supports(Denormals mode) const override { return contained_->supports(mode); }
  [[nodiscard]] Denormals effect_of(Denormals mode) const override {
    return contained_->effect_of(mode);
  }

  [[nodiscard]] std::unique_ptr<Sweeper> sweeper(const Trial& trial, const EnclosureTable& table,
                                                 int threads,
                                                 std::size_t queue_size) const override {
    return std::make_unique<GuardedSweeper>(open_here_, trial, table, threads, queue_size);
  }

  /// The first clusters, and all after a fault, are left to the host, which calls the worker.
  [[nodiscard]] std::optional<ClusterVerdicts> judge_cluster(const Cluster& cluster,
                                                             const Input& others, Mode mode,
                                                             const Limit& limit) const override {
    const std::scoped_lock lock(mutex_);
    cluster_inputs_ += cluster.size;
    if (faulted_ || cluster_inputs_ <= most_judged_on_host / 8) return std::nullopt;
    try {
      if (!here_) here_ = open_here_()->subject(operation());
      return dynamic_cast<const JudgesClusters&>(*here_).judge_cluster(cluster, others, mode,
                                                                       limit);
    } catch (const Error&) {
      faulted_ = true;
      return std::nullopt;
    }
  }

 private:
  std::unique_ptr<Subject> contained_;
  OpenHere open_here_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Subject> here_;
  mutable std::size_t cluster_inputs_ = 0;
  mutable bool faulted_ = false;
};

class GuardedLibrary final : public Library {
 public:
  GuardedLibrary(std::unique_ptr<Library> contained, OpenHere open_here)
      : contained_(std::move(contained)), open_here_(std::move(open_here)) {}

  [[nodiscard]] bool is_compiled() const override { return contained_->is_compiled(); }
  [[nodiscard]] bool has(const Operation& operation) const override {
    return contained_->has(operation);
  }
  [[nodiscard]] std::vector<Export> exports() const override { return contained_->exports(); }
  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    return std::make_unique<GuardedSubject>(contained_->subject(operation), open_here_);
  }

 private:
  std::unique_ptr<Library> contained_;
  OpenHere open_here_;
};

}  // namespace

std::unique_ptr<Library> guarded_library(std::unique_ptr<Library> contained, OpenHere open_here) {
  return std::make_unique<GuardedLibrary>(std::move(contained), std::move(open_here));
}

}  // namespace fpmath
