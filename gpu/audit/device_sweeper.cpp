#include "fpmath/gpu/audit/device_sweeper.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "fpmath/utils/support/parallel.h"
#include "fpmath/utils/verdict/binary32_comparer.h"
#include "fpmath/utils/verdict/scalar_judge.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath {
namespace {

/// A device is so quick that MPFR can check only one piece in so many.
constexpr std::size_t pieces_for_one_check = 64;

DeviceRules::Side side_of(const Operation& operation, Encoding second, bool negative) {
  using Bits = FPBits<float>;
  const auto input = [&](Bits x) {
    return Input{Bits::from_magnitude(x.bits(), negative).bits(), second};
  };
  const auto ruling = [&](Bits x) { return operation.ruling(input(x)); };
  return {exact_reference<float>(operation, input(Bits::zero())),
          ruling(Bits::zero()),
          ruling(Bits(1.0F)),
          ruling(Bits::quiet_nan()),
          ruling(Bits::signaling_nan()),
          ruling(Bits(2.0F))};
}

class DeviceSweeper final : public Sweeper {
 public:
  DeviceSweeper(SweepDevice device, const Trial& trial, const EnclosureTable& table, int threads,
                const Input& others)
      : device_(std::move(device)),
        trial_(trial),
        table_(table),
        others_(others),
        scalar_(threads),
        self_check_(trial.operation(), trial.limit),
        rules_{{},
               trial.limit,
               {side_of(trial.operation(), others[1], false),
                side_of(trial.operation(), others[1], true)},
               !trial.operation().function->special_cases.empty()} {}

  std::vector<Tally> sweep(std::span<const Piece> pieces) override {
    const std::size_t modes = trial_.modes.size();
    std::vector<Tally> tallies(pieces.size() * modes);
    device_.judge->load(table_.blocks());
    for (std::size_t first = 0; first < pieces.size(); first += device_.pieces_at_once) {
      pieces_ = pieces.subspan(first, std::min(device_.pieces_at_once, pieces.size() - first));
      std::vector<DeviceTask> tasks;
      for (std::size_t mode = 0; mode < modes; ++mode) {
        rules_.mode = trial_.effective(trial_.modes[mode]);
        rules_.cap = error_cap(rules_.mode.rounding, rules_.limit);
        start_subject(mode);
        // The subject runs meanwhile.
        if (mode == 0) tasks = cut_into_tasks();
        tallies_.assign(pieces_.size(), {});
        samples_.resize(pieces_.size());
        judge(tasks);
        for (std::size_t i = 0; i < pieces_.size(); ++i) {
          const Tally& tally = tallies[(first + i) * modes + mode] = widen(tallies_[i], others_);
          if (i == 0 || SelfCheck::sampled(pieces_[i].first, pieces_for_one_check) == 0)
            self_check_.check_job(tally, {{samples_[i].input, others_[1]}, samples_[i].result},
                                  rules_.mode);
        }
      }
    }
    return tallies;
  }

 private:
  [[nodiscard]] std::vector<DeviceTask> cut_into_tasks() const {
    // Any one task's undecided inputs fit the queue.
    const auto most = static_cast<std::uint32_t>(
        std::min<std::size_t>(DeviceTask::max_count, device_.queue_size));
    std::vector<DeviceTask> tasks;
    std::uint32_t result = 0;
    for (const Piece& piece : pieces_) {
      for (std::uint32_t done = 0; done < piece.count;) {
        const std::uint32_t first = piece.first + done;
        const Block* block = table_.find(first);
        const std::uint32_t count = std::min({most, piece.count - done, block->last() - first + 1});
        tasks.push_back(
            {{first, count}, static_cast<std::uint32_t>(block - table_.blocks().data()), result});
        done += count;
        result += count;
      }
    }
    return tasks;
  }

  /// One launch for each run of adjoining pieces.
  void start_subject(std::size_t mode) {
    float* results = device_.judge->results();
    for (std::size_t i = 0; i < pieces_.size();) {
      Piece run = pieces_[i];
      for (++i; i < pieces_.size() && pieces_[i].first == run.last() + 1; ++i) {
        run.count += pieces_[i].count;
      }
      device_.start(mode, run, results);
      results += run.count;
    }
  }

  [[nodiscard]] std::size_t piece_of(std::uint32_t input) const {
    return std::ranges::lower_bound(pieces_, input, {}, &Piece::last) - pieces_.begin();
  }

  /// If the queue overflows, the tasks with undecided inputs are judged again, as many at a
  /// time as fit.
  void judge(std::span<const DeviceTask> tasks) {
    const DeviceVerdicts verdicts = device_.judge->judge(tasks, rules_);
    std::vector<std::vector<DeviceTask>> retries;
    std::size_t queued = device_.queue_size;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      NarrowTally tally = verdicts.tasks[i].tally;
      const std::size_t undecided = std::exchange(tally.exact_calls, 0);
      if (!verdicts.overflowed || undecided == 0) {
        const std::size_t piece = piece_of(tasks[i].first);
        tallies_[piece].merge(tally);
        samples_[piece] = verdicts.tasks[i].sample;
        continue;
      }
      if (queued + undecided > device_.queue_size) {
        retries.emplace_back();
        queued = 0;
      }
      retries.back().push_back(tasks[i]);
      queued += undecided;
    }
    judge_exactly(verdicts.undecided);
    for (const std::vector<DeviceTask>& some : retries) judge(some);
  }

  void judge_exactly(std::span<const OpenCase> queue) {
    const std::size_t share = queue.size() / (4 * scalar_.size()) + 16;
    std::mutex mutex;
    parallel_for(
        (queue.size() + share - 1) / share, static_cast<int>(scalar_.size()),
        [&](std::size_t job, int thread) {
          std::optional<ScalarJudge<float>>& scalar = scalar_[thread];
          if (!scalar)
            scalar.emplace(trial_.operation(), trial_.limit, ScalarJudge<float>::Memory::periods);
          std::map<std::size_t, NarrowTally> found;
          for (const auto& [input, result] :
               queue.subspan(job * share, std::min(share, queue.size() - job * share))) {
            NarrowTally& tally = found[piece_of(input)];
            tally.add({input, result}, scalar->verdict({input, others_[1]}, result, rules_.mode));
            tally.exact_calls += scalar->take_exact_calls();
          }
          const std::scoped_lock lock(mutex);
          for (const auto& [piece, tally] : found) tallies_[piece].merge(tally);
        });
  }

  SweepDevice device_;
  const Trial& trial_;
  const EnclosureTable& table_;
  Input others_;
  /// One for each thread.
  std::vector<std::optional<ScalarJudge<float>>> scalar_;
  SelfCheck self_check_;
  DeviceRules rules_;

  // The work in hand.
  std::span<const Piece> pieces_;
  std::vector<NarrowTally> tallies_;
  std::vector<NarrowCase> samples_;
};

}  // namespace

SweepDevice sweep_device(GpuPlatform platform, std::size_t queue_size, std::size_t most_pieces) {
  // The results take an eighth of the device's memory at most.
  const auto pieces = std::clamp<std::size_t>(
      gpu_info(platform).memory_bytes / 32 / Piece::max_size, 1, most_pieces);
  auto judge = on_gpu<std::unique_ptr<DeviceJudge>>(platform, [&](auto p) {
    return make_device_judge<p()>(pieces * Piece::max_size, queue_size);
  });
  return {{}, std::move(judge), pieces, queue_size};
}

std::unique_ptr<Sweeper> device_sweeper(SweepDevice device, const Trial& trial,
                                        const EnclosureTable& table, int threads,
                                        const Input& others) {
  return std::make_unique<DeviceSweeper>(std::move(device), trial, table, threads, others);
}

}  // namespace fpmath
