#include "fpmath/utils/audit/sweep/sweep.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/audit/plot/plot_watch.h"
#include "fpmath/utils/oracle/proof/enclose.h"
#include "fpmath/utils/subject/piece_caller.h"
#include "fpmath/utils/verdict/binary32_comparer.h"
#include "fpmath/utils/verdict/self_check.h"
#include "fpmath/utils/verdict/stand_in_judge.h"

namespace fpmath::inline audit {
namespace {

/// F is the format of the results.
template <Format F>
class HostSweeper final : public Sweeper {
 public:
  HostSweeper(const Trial& trial, const EnclosureTable* table)
      : trial_(trial),
        argument_(trial.operation().argument_type()),
        table_(table),
        limit_(trial.limit),
        judge_(trial.operation(), trial.limit, table != nullptr ? Memory::periods : Memory::batch),
        self_check_(trial.operation(), trial.limit),
        caller_(trial.subject.piece_caller(trial.modes)) {
    for (const Mode mode : trial.modes) {
      modes_.push_back({mode, trial.effective(mode), nullptr, {mode.rounding, trial.limit}, {}, 0});
    }
  }

  std::vector<Tally> sweep(std::span<const Piece> pieces) override {
    std::vector<Tally> tallies;
    const std::uint32_t step = caller_->capacity();
    for (std::size_t mode = 0; mode < modes_.size(); ++mode) modes_[mode].sink = sink_of_job(mode);
    for (const Piece& piece : pieces) {
      sample_ = piece.first + SelfCheck::sampled(piece.first, piece.count);
      for (std::uint32_t done = 0; done < piece.count; done += step) {
        run_batch(piece.first + done, std::min(step, piece.count - done));
      }
      modes_.front().tally.exact_calls = judge_.take_exact_calls();
      for (ModeState& state : modes_) {
        tallies.push_back(widen(std::exchange(state.tally, {})));
        if (table_ != nullptr)
          self_check_.check_job(tallies.back(), {{sample_}, state.sampled}, state.effective);
      }
    }
    return tallies;
  }

 private:
  using Memory = typename ScalarJudge<F>::Memory;
  static constexpr bool is_binary32 = std::is_same_v<F, float>;

  struct ModeState {
    Mode mode;
    Mode effective;
    F* results;
    Binary32Comparer comparer;
    NarrowTally tally;
    /// The result for `sample_`.
    Encoding sampled;
    ErrorSink* sink = nullptr;

    /// One verdict for `count` inputs, from that of `first` on.
    void add(const NarrowCase& first, const Verdict& verdict, std::uint32_t count = 1) {
      tally.add(first, verdict, count);
      if (sink != nullptr) sink->add({first.input}, verdict, count);
    }
    void add_unranked(std::uint32_t count) {
      tally.unranked += count;
      if (sink != nullptr) sink->note_unranked();
    }
  };

  void run_batch(std::uint32_t first, std::uint32_t count) {
    batch_first_ = first;
    Repeats repeats;
    const std::span<const Batch> batches = caller_->call({first, count}, &repeats);
    for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
      modes_[mode].results =
          static_cast<F*>(batches[mode].results[trial_.operation().result_index()]);
    }
    if (sample_ - first < count) keep_sample(repeats);
    for (const Piece repeat : repeats) {
      judge_stored(first, repeat.first - first);
      judge_repeat(repeat.first, repeat.count);
      first = repeat.first + repeat.count;
    }
    judge_stored(first, count - (first - batch_first_));
  }

  void keep_sample(const Repeats& repeats) {
    std::uint32_t stored = sample_;
    for (const Piece repeat : repeats) {
      if (sample_ - repeat.first < repeat.count) stored = repeat.first;
    }
    for (ModeState& state : modes_) state.sampled = case_at(state, stored).result;
  }

  void enter_block_of(std::uint32_t input) {
    if (table_ == nullptr || (block_ != nullptr && input - block_->first < block_->count)) return;
    block_ = table_->find(input);
    const auto [low, high] =
        std::minmax({argument_.approximate(block_->first), argument_.approximate(block_->last())});
    const bool has_nans = argument_.is_nan(block_->first) || argument_.is_nan(block_->last());
    limit_ = limit_in(*block_, has_nans ? trial_.limit : trial_.limit.over(low, high));
    judge_.set_limit(limit_);
  }

  /// Only the first result is stored. Where one verdict will not do, a window of copies stands for
  /// each stretch of the inputs in turn.
  void judge_repeat(std::uint32_t first, std::uint32_t count) {
    constexpr std::uint32_t window = stand_ins_at_once;
    while (count > 0) {
      enter_block_of(first);
      const std::uint32_t length =
          block_ != nullptr ? std::min(count, block_->last() - first + 1) : count;
      const bool at_once = block_ != nullptr && is_judged_as_constant() &&
                           std::ranges::none_of(modes_, [&](const ModeState& state) {
                             return depends_on_input(constant_verdict(state, first), first);
                           });
      for (ModeState& state : modes_) {
        F* results = state.results + (first - batch_first_);
        if (length < count) results[length] = results[0];
        if (at_once) {
          judge_runs(state, first, length, true);
        } else {
          std::fill_n(results, std::min(length, window), F{results[0]});
        }
      }
      const std::uint32_t batch_first = batch_first_;
      for (std::uint32_t done = 0; !at_once && done < length; done += window) {
        batch_first_ = batch_first + done;
        judge_stored(first + done, std::min(window, length - done));
      }
      batch_first_ = batch_first;
      first += length;
      count -= length;
    }
  }

  void judge_stored(std::uint32_t first, std::uint32_t count) {
    while (count > 0) {
      enter_block_of(first);
      std::uint32_t length = std::min<std::uint32_t>(count, stand_ins_at_once);
      if (block_ != nullptr && is_judged_as_constant()) length = count;
      if (block_ != nullptr) length = std::min(length, block_->last() - first + 1);
      judge_piece(first, length);
      first += length;
      count -= length;
    }
  }

  [[nodiscard]] bool is_judged_as_constant() const {
    return block_->kind == Block::Kind::constant ||
           (block_->kind == Block::Kind::far_overflow && far_overflow_decides<F>(trial_.limit));
  }

  void judge_piece(std::uint32_t first, std::uint32_t count) {
    if (block_ != nullptr && is_judged_as_constant()) {
      for (ModeState& state : modes_) judge_constant(state, first, count);
    } else if (block_ != nullptr && block_->kind != Block::Kind::mpfr && !block_->is_constant()) {
      judge_varying(first, count);
    } else {
      for (std::uint32_t i = 0; i < count; ++i) {
        for (ModeState& state : modes_) judge_exactly(state, first + i);
      }
    }
  }

  [[nodiscard]] NarrowCase case_at(const ModeState& state, std::uint32_t input) const {
    return {input, FPBits<F>(state.results[input - batch_first_]).bits()};
  }

  void judge_exactly(ModeState& state, std::uint32_t input) {
    const NarrowCase one = case_at(state, input);
    state.add(one, judge_.scalar().verdict({one.input}, one.result, state.effective));
  }

  /// Whether a ruling or DAZ may treat this input otherwise than the rest of its block. Such an
  /// input is the first of its binade.
  [[nodiscard]] bool is_special(std::uint32_t input) const {
    return (argument_.class_of(input) & (zeros | plus_one | minus_one)) != 0;
  }

  /// Whether the reference alone decides the verdicts from `first` to the end of its block.
  [[nodiscard]] bool is_ordinary(const ModeState& state, std::uint32_t first) const {
    const bool has_rulings = !trial_.operation().function->special_cases.empty();
    if (has_rulings && is_special(first)) return false;
    return !flushes_inputs(state.effective.denormals) ||
           (argument_.class_of(argument_.flushed(first)) & zeros) == 0;
  }

  void judge_constant(ModeState& state, std::uint32_t first, std::uint32_t count) {
    if constexpr (is_binary32) {
      const F* results = state.results + (first - batch_first_);
      if (all_same(results, count)) return judge_runs(state, first, count, true);
      while (count >= simd_group) {
        const auto some = static_cast<std::uint32_t>(
            std::min<std::size_t>(count - count % simd_group, stand_ins_at_once));
        judge_against_constant(state, first, some);
        first += some;
        count -= some;
      }
    }
    judge_runs(state, first, count, false);
  }

  /// Results that vary, in whole groups.
  void judge_against_constant(ModeState& state, std::uint32_t first, std::uint32_t count) {
    const float* results = state.results + (first - batch_first_);
    const double value = block_->value.coefficients[0];
    const bool uniform = all_same(results, count);
    if (uniform || !is_ordinary(state, first)) return judge_runs(state, first, count, uniform);
    if (std::abs(value) < FPBits<float>::max_normal().value()) {
      // All numbers this far below the subnormals have the same verdicts.
      const double least = value == 0 ? 0 : 0x1p-185;
      StandIns<float>& stand_ins = judge_.stand_ins();
      stand_ins.number_from(first, count);
      stand_ins.margin = block_->margin;
      std::fill_n(stand_ins.high.begin(), count,
                  std::copysign(std::max(std::abs(value), least), value));
      return judge_.add({first}, results, state.effective, state.tally, state.sink);
    }
    // Beside a NaN, an infinity or a value that is far beyond, all ordinary results are as wrong.
    const NarrowCase one = case_at(state, first);
    const Verdict verdict = plain_verdict(FPBits<F>::from_bits(one.result), reference_of<F>(value),
                                          stand_in_tolerance, state.effective, limit_);
    const bool allowed = trial_.operation().ruling({first}).any_result;
    const bool far = block_->kind == Block::Kind::far_overflow;
    const auto change = fingerprint_change({first, count}, results);
    if (!change || allowed || (!far && std::abs(value) < 0x1p900) ||
        verdict.breach == Breach::unsure || limit_.restricted || limit_.metric == Metric::steps) {
      return judge_runs(state, first, count, false);
    }
    state.add(one, verdict, count);
    for (int i = 0; i < 2; ++i) state.tally.fingerprint[i] += (*change)[i];
    if (far) state.add_unranked(count);
  }

  /// In a constant block.
  [[nodiscard]] Verdict constant_verdict(const ModeState& state, std::uint32_t input) const {
    return plain_verdict(FPBits<F>(state.results[input - batch_first_]),
                         reference_of<F>(block_->value.coefficients[0]), stand_in_tolerance,
                         state.effective, limit_);
  }

  [[nodiscard]] bool depends_on_input(const Verdict& plain, std::uint32_t input) const {
    return plain.breach == Breach::unsure || (plain.breach == Breach::yes && limit_.restricted) ||
           (plain.is_misrounded() && is_special(input));
  }

  /// Equal results get equal verdicts, so each run of them is judged once.
  void judge_runs(ModeState& state, std::uint32_t first, std::uint32_t count, bool uniform) {
    const Reference<F> reference = reference_of<F>(block_->value.coefficients[0]);
    const F* results = state.results + (first - batch_first_);
    for (std::uint32_t i = 0, end = 0; i < count; i = end) {
      const FPBits<F> result(results[i]);
      const Verdict plain = constant_verdict(state, first + i);
      const bool alone = depends_on_input(plain, first + i);
      end = uniform && !alone ? count : i + 1;
      while (!alone && end < count && result.same_result(FPBits<F>(results[end]))) ++end;

      const NarrowCase one = case_at(state, first + i);
      const Verdict verdict =
          plain.is_misrounded() || plain.breach != Breach::no
              ? judge_.scalar().verdict({one.input}, one.result, state.effective, reference,
                                        stand_in_tolerance)
              : plain;
      state.add(one, verdict, end - i);
      if (block_->kind == Block::Kind::far_overflow && verdict.is_misrounded()) {
        state.add_unranked(end - i);
      }
    }
  }

  void judge_varying(std::uint32_t first, std::uint32_t count) {
    StandIns<float>& stand_ins = judge_.stand_ins();
    compute_stand_ins(*block_, first, count, stand_ins.high.data());
    stand_ins.margin = block_->margin;
    stand_ins.count = 0;
    const bool is_split = is_binary32 && count % simd_group == 0;
    if (is_split) {
      split_.first = first;
      split_.count = count;
      split_stand_ins(stand_ins.high.data(), block_->margin, split_);
    }

    for (ModeState& state : modes_) {
      const F* results = state.results + (first - batch_first_);
      std::optional<std::span<const std::uint16_t>> left;
      if constexpr (is_binary32) {
        if (is_split && is_ordinary(state, first))
          left = state.comparer.judge(split_, results, state.tally);
        if (left && state.sink != nullptr) state.sink->add_split(split_, results, *left);
      }
      if (left && left->empty()) continue;
      if (stand_ins.count == 0) stand_ins.number_from(first, count);
      if (!left) {
        judge_.add({first}, results, state.effective, state.tally, state.sink);
        continue;
      }
      for (const std::uint16_t i : *left) {
        const Verdict verdict = judge_.add_lane({}, i, results, state.effective, state.tally);
        if (state.sink != nullptr) state.sink->add({first + i}, verdict);
      }
    }
  }

  SplitStandIns split_{};
  const Trial& trial_;
  Type argument_;
  const EnclosureTable* table_;
  const Block* block_ = nullptr;
  /// That of `block_`.
  Limit limit_;
  StandInJudge<F> judge_;
  SelfCheck self_check_;
  /// The input of the piece in hand that the self-check takes.
  std::uint32_t sample_ = 0;
  std::unique_ptr<PieceCaller> caller_;
  std::uint32_t batch_first_ = 0;
  std::vector<ModeState> modes_;
};

}  // namespace

std::vector<std::uint32_t> binades_of(FormatId format, std::span<const Piece> pieces) {
  std::vector<std::uint32_t> binades;
  for (const Piece& piece : pieces) {
    const std::uint32_t binade = layout_of(format).binade(piece.first);
    if (binades.empty() || binades.back() != binade) binades.push_back(binade);
  }
  return binades;
}

std::unique_ptr<Sweeper> host_sweeper(const Trial& trial, const EnclosureTable* table) {
  return visit_format_of_width<4, 32>(trial.operation().result_type().format(),
                                      [&]<Format F>(F) -> std::unique_ptr<Sweeper> {
                                        return std::make_unique<HostSweeper<F>>(trial, table);
                                      });
}

}  // namespace fpmath::inline audit
