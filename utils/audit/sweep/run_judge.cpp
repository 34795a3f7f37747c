#include "fpmath/utils/audit/sweep/run_judge.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "fpmath/utils/audit/plot/plot_watch.h"
#include "fpmath/utils/audit/value_runner.h"
#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/oracle/proof/block_finder.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/oracle/proof/flat.h"
#include "fpmath/utils/oracle/proof/local_model.h"
#include "fpmath/utils/oracle/proof/wide_model.h"
#include "fpmath/utils/verdict/distance_comparer.h"
#include "fpmath/utils/verdict/integer_match.h"
#include "fpmath/utils/verdict/stand_in_judge.h"

namespace fpmath::inline audit {
namespace {

/// The first `count` calls of the run, which it then loses.
Run take_from(Run& run, std::uint32_t count) {
  const Run front{run.first, count, run.place, run.ahead, run.argument};
  run = {run.at(count), run.count - count, run.place + count, run.ahead - count, run.argument};
  return front;
}

class ByMpfr : public RunJudge {
 public:
  explicit ByMpfr(const Trial& trial)
      : operation_(trial.operation()), mpfr_(judge_for(operation_, trial.limit)) {
    for (const Mode mode : trial.modes) modes_.push_back(trial.effective(mode));
  }

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      for (std::size_t mode = 0; mode < modes_.size(); ++mode)
        add_one({run.at(i), calls.result(mode, run.place + i)}, mode, tallies);
    }
  }

 protected:
  void add_one(const Case& one, std::size_t mode, std::span<Tally> tallies) {
    const Verdict verdict = mpfr_->verdict(one.input, one.result, modes_[mode]);
    tallies[mode].add_with_example(one, verdict);
    if (ErrorSink* sink = sink_of_job(mode)) sink->add(one.input, verdict);
    tallies.front().exact_calls += mpfr_->take_exact_calls();
  }

  const Operation& operation_;
  /// The effective ones.
  std::vector<Mode> modes_;

 private:
  std::unique_ptr<Judge> mpfr_;
};

/// A proof costs as much as some tens of MPFR's values, so a shorter row gets none.
constexpr std::uint32_t least_row = 256;

/// For any format and any argument. A run that no value or model fits is halved.
class ByValues : public ByMpfr {
 public:
  explicit ByValues(const Trial& trial) : ByMpfr(trial), trial_(trial) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    if (has_quick_values(operation_))
      return runner().add_exact(calls, run.place, run.count, tallies);
    if (run.count < least_row || !WideModel::serves(operation_, run.argument))
      return ByMpfr::add(run, calls, tallies);
    if (const auto flat = flat_value(operation_, run.first, run.at(run.count - 1), run.argument))
      return runner().add_flat(*flat, calls, run.place, run.count, tallies);

    const std::uint32_t half = run.count / 2;
    const auto reach = static_cast<int>(std::bit_width(half));
    const auto model = WideModel::fit(operation_, {.centre = run.at(half),
                                                   .argument = run.argument,
                                                   .reach = reach,
                                                   .least_reach = reach,
                                                   .is_thorough = run.count >= 16 * least_row});
    if (!model) {
      Run rest = run;
      ByValues::add(take_from(rest, half), calls, tallies);
      return ByValues::add(rest, calls, tallies);
    }
    numbers_.resize(run.count);
    std::iota(numbers_.begin(), numbers_.end(), -std::int64_t{half});
    runner().add_modelled(*model, numbers_, calls, run.place, tallies);
  }

 private:
  ValueRunner& runner() { return runner_ ? *runner_ : runner_.emplace(trial_); }

  const Trial& trial_;
  std::optional<ValueRunner> runner_;
  std::vector<std::int64_t> numbers_;
};

/// Computes `Function::quick` for runs of at most `stand_ins_at_once` calls.
class QuickValues {
 public:
  explicit QuickValues(const Operation& operation)
      : operation_(operation), argument_(operation.argument_type()) {}

  /// `values` holds those for the mode before, which mostly serve this one too.
  void compute(const Run& run, std::size_t mode, Rounding rounding, double* values) {
    if (mode > 0 && !operation_.function->reads_rounding) return;
    if (run.first[0] != first_ || run.count != x_.size()) decode_first_arguments(run);
    quick_doubles(operation_.function->quick, quick_setting(operation_, rounding), x_,
                  argument_.approximate(run.first[1]), values);
  }

 private:
  void decode_first_arguments(const Run& run) {
    first_ = run.first[0];
    x_.resize(run.count);
    const auto count = static_cast<int>(run.count);
    const double start = argument_.approximate(first_);
    if (count > 1 && std::isfinite(start) &&
        std::isfinite(argument_.approximate(first_ + (count - 1)))) {
      const double spacing = argument_.approximate(first_ + 1) - start;
      for (int i = 0; i < count; ++i) x_[i] = start + i * spacing;
    } else {
      for (int i = 0; i < count; ++i) x_[i] = argument_.approximate(first_ + i);
    }
  }

  const Operation& operation_;
  Type argument_;
  /// The values of the first arguments, and the first one's encoding.
  std::vector<double> x_;
  Encoding first_ = 0;
};

/// For an integer result. One that is right only needs counting.
class ByQuickIntegers final : public ByValues {
 public:
  explicit ByQuickIntegers(const Trial& trial) : ByValues(trial), quick_(operation_) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    if (run.argument > 0) return ByValues::add(run, calls, tallies);
    for (Run rest = run; rest.count > 0;) {
      const Run some = take_from(rest, std::min<std::uint32_t>(rest.count, stand_ins_at_once));
      for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
        quick_.compute(some, mode, modes_[mode].rounding, values_.data());
        add_in_mode(some, calls, mode, tallies);
      }
    }
  }

 private:
  void add_in_mode(const Run& run, const Calls& calls, std::size_t mode, std::span<Tally> tallies) {
    const Type type = operation_.result_type();
    const Match match = operation_.function->match;
    const auto add_right = [&](std::uint32_t from, std::uint32_t end) {
      if (from == end) return;
      tallies[mode].add({run.at(from), calls.result(mode, run.place + from)}, {}, end - from);
      if (ErrorSink* sink = sink_of_job(mode)) sink->add(run.at(from), {}, end - from);
    };
    const void* const results =
        static_cast<const char*>(calls.results(mode)) + run.place * type.bytes();
    if (are_plainly_right(match, type, results, std::span(values_).first(run.count)))
      return add_right(0, run.count);
    std::uint32_t added = 0;
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const Encoding result = type.load(results, i);
      if (values_[i] != no_stand_in && matches(match, type, result, ExactInteger(values_[i])))
        continue;
      add_right(std::exchange(added, i + 1), i);
      add_one({run.at(i), result}, mode, tallies);
    }
    add_right(added, run.count);
  }

  QuickValues quick_;
  std::array<double, stand_ins_at_once> values_{};
};

/// How many of a run's first inputs have stand-ins, or else have none.
struct Cover {
  std::uint32_t count;
  bool has_stand_ins;
};

// Each *source* of stand-ins below has two members. `cover(run)` prepares for the run's first
// inputs. `fill(run, mode, rounding, stand_ins)` gives the stand-ins for some of those, in each
// mode in turn.

class QuickSource {
 public:
  explicit QuickSource(const Operation& operation) : quick_(operation) {}

  [[nodiscard]] static Cover cover(const Run& run) { return {run.count, true}; }
  void fill(const Run& run, std::size_t mode, Rounding rounding, StandIns<float>& stand_ins) {
    stand_ins.tells_overflows = false;
    quick_.compute(run, mode, rounding, stand_ins.high.data());
  }

 private:
  QuickValues quick_;
};

class BlockSource {
 public:
  explicit BlockSource(const Operation& operation) : finder_(operation) {}

  [[nodiscard]] Cover cover(const Run& run) {
    if (run.ahead < least_row) return {run.count, false};
    block_ = &finder_.find(run.first, run.ahead);
    return {std::min(run.count, block_->last() - static_cast<std::uint32_t>(run.first[0]) + 1),
            block_->kind != Block::Kind::mpfr};
  }
  void fill(const Run&, std::size_t mode, Rounding, StandIns<float>& stand_ins) const {
    if (mode == 0) stand_ins.evaluate(*block_);
  }

 private:
  BlockFinder finder_;
  const Block* block_ = nullptr;
};

class ModelSource {
 public:
  explicit ModelSource(const Operation& operation) : operation_(operation) {}

  [[nodiscard]] Cover cover(const Run& run) {
    if (covered(run) == 0 && run.ahead >= least_row) make_model(run);
    const std::uint32_t count = covered(run);
    return {count > 0 ? count : run.count, count > 0};
  }
  template <typename Lane>
  void fill(const Run&, std::size_t mode, Rounding, StandIns<Lane>& stand_ins) const {
    if (mode == 0 && model_) stand_ins.evaluate(model_->polynomial());
  }
  void fill(DistanceComparer& comparer) const {
    if (model_) comparer.evaluate(model_->polynomial());
  }

 private:
  void make_model(const Run& run) {
    // A model reaches a power of two to each side, so its centre must be no further ahead.
    std::uint32_t reach = std::bit_floor(std::min(2 * reach_, run.ahead / 2));
    for (;; reach = static_cast<std::uint32_t>(model_->reach())) {
      centre_ = run.at(reach);
      model_ = LocalModel::around(operation_, centre_, std::countr_zero(reach));
      if (!model_ || model_->reach() == reach) break;
    }
    if (model_ && hugs_boundaries(model_->polynomial())) model_.reset();
    reach_ = model_ ? reach : std::max(reach / 16, least_row / 4);
  }

  /// Such values decide nothing, as those of sin near 0 do not.
  [[nodiscard]] bool hugs_boundaries(const LocalPolynomial& polynomial) const {
    if (operation_.result_type() != FormatId::binary64 || operation_.type.is_integer())
      return false;
    const auto centre = static_cast<std::uint64_t>(centre_[0]);
    return std::ranges::none_of(std::array{centre - 7, centre, centre + 12}, [&](std::uint64_t x) {
      return polynomial.decides(polynomial.reference<double>(x));
    });
  }

  [[nodiscard]] std::uint32_t covered(const Run& run) const {
    if (!model_ || !std::equal(centre_.begin() + 1, centre_.end(), run.first.begin() + 1)) return 0;
    const auto reach = static_cast<Encoding>(model_->reach());
    const Encoding to_end = centre_[0] + reach - run.first[0];
    return to_end > 2 * reach ? 0 : std::min(static_cast<std::uint32_t>(to_end) + 1, run.count);
  }

  const Operation& operation_;
  std::optional<LocalModel> model_;
  Input centre_{};
  /// What worked last. The next model is tried with twice as much.
  std::uint32_t reach_ = 1 << 20;
};

/// F is the result's format.
template <Format F, typename Source>
class ByStandIns final : public ByValues {
 public:
  explicit ByStandIns(const Trial& trial)
      : ByValues(trial),
        judge_(operation_, trial.limit, modes_.size() > 1 ? Memory::batch : Memory::one_input),
        source_(operation_) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    if (run.argument > 0) return ByValues::add(run, calls, tallies);
    for (Run rest = run; rest.count > 0;) {
      const Cover cover = source_.cover(rest);
      if (!cover.has_stand_ins) {
        ByValues::add(take_from(rest, cover.count), calls, tallies);
        continue;
      }
      const Run some = take_from(rest, std::min<std::uint32_t>(cover.count, stand_ins_at_once));
      auto& stand_ins = judge_.stand_ins();
      stand_ins.number_from(static_cast<std::uint64_t>(some.first[0]), some.count);
      for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
        source_.fill(some, mode, modes_[mode].rounding, stand_ins);
        judge_.add(some.first, static_cast<const F*>(calls.results(mode)) + some.place,
                   modes_[mode], tallies[mode], sink_of_job(mode));
      }
    }
    tallies.front().exact_calls += judge_.take_exact_calls();
  }

 private:
  using Memory = typename StandInJudge<F>::Memory;

  StandInJudge<F> judge_;
  Source source_;
};

/// For a pair or an integer that stands for a real value, and for an integer's exact conversion.
class ByDistance final : public ByMpfr {
 public:
  explicit ByDistance(const Trial& trial)
      : ByMpfr(trial),
        comparer_(operation_, trial.limit),
        quick_(operation_),
        models_(operation_) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    if (run.argument > 0) return ByMpfr::add(run, calls, tallies);
    const bool is_exact = has_quick_doubles(operation_);
    for (Run rest = run; rest.count > 0;) {
      const Cover cover = is_exact ? Cover{rest.count, true} : models_.cover(rest);
      const Run some = take_from(rest, std::min<std::uint32_t>(cover.count, stand_ins_at_once));
      if (!cover.has_stand_ins) {
        ByMpfr::add(some, calls, tallies);
        continue;
      }
      comparer_.stand_ins().number_from(static_cast<std::uint64_t>(some.first[0]), some.count);
      if (is_exact) {
        quick_.compute(some, 0, Rounding::nearest, comparer_.stand_ins().high.data());
        comparer_.take_as_exact();
      } else {
        models_.fill(comparer_);
      }
      const std::size_t offset = some.place * operation_.result_type().bytes();
      for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
        comparer_.add(some.first, static_cast<const char*>(calls.results(mode)) + offset,
                      modes_[mode], tallies[mode], sink_of_job(mode));
      }
    }
    tallies.front().exact_calls += comparer_.take_exact_calls();
  }

 private:
  DistanceComparer comparer_;
  QuickValues quick_;
  ModelSource models_;
};

}  // namespace

std::uint32_t least_run(const Operation& operation) {
  // Short formats have short binades, and their quick forms need no proof.
  return has_quick_doubles(operation) && operation.argument_type().width() <= 16 ? 16 : least_row;
}

std::unique_ptr<RunJudge> run_judge_for(const Trial& trial, bool mpfr_only) {
  const Operation& operation = trial.operation();
  const Type result = operation.result_type();
  const bool converts_exactly =
      operation.type.is_integer() && result == FormatId::binary64 && has_quick_doubles(operation);
  if (!mpfr_only && (operation.is_judged_by_distance() || converts_exactly))
    return std::make_unique<ByDistance>(trial);
  if (!mpfr_only && result.is_integer() && has_quick_doubles(operation))
    return std::make_unique<ByQuickIntegers>(trial);
  if (mpfr_only) return std::make_unique<ByMpfr>(trial);
  if (result.is_integer() || result.width() > 64) return std::make_unique<ByValues>(trial);
  return visit_format_of_width<4, 64>(
      result.format(), [&]<Format F>(F) -> std::unique_ptr<RunJudge> {
        if constexpr (FormatTraits<F>::width <= 32) {
          // A smooth function's quick form answers only for 16 bits.
          const bool is_quick =
              has_quick_doubles(operation) &&
              (!operation.function->series || operation.argument_type().width() <= 16);
          if (is_quick) return std::make_unique<ByStandIns<F, QuickSource>>(trial);
          if (can_certify_pieces(operation) && !operation.function->reads_rounding)
            return std::make_unique<ByStandIns<F, BlockSource>>(trial);
        }
        if (!operation.function->series) return std::make_unique<ByValues>(trial);
        return std::make_unique<ByStandIns<F, ModelSource>>(trial);
      });
}

}  // namespace fpmath::inline audit
