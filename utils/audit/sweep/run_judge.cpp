#include "fpmath/utils/audit/sweep/run_judge.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "fpmath/utils/audit/plot/plot_watch.h"
#include "fpmath/utils/oracle/functions/quick_pairs.h"
#include "fpmath/utils/oracle/proof/block_finder.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/oracle/proof/local_model.h"
#include "fpmath/utils/oracle/proof/wide_model.h"
#include "fpmath/utils/verdict/distance_comparer.h"
#include "fpmath/utils/verdict/integer_match.h"
#include "fpmath/utils/verdict/stand_in_judge.h"

namespace fpmath::inline audit {
namespace {

/// The first `count` calls of the run, which it then loses.
Run take_from(Run& run, std::uint32_t count) {
  const Run front{run.first, count, run.place, run.ahead};
  run = {run.at(count), run.count - count, run.place + count, run.ahead - count};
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

/// Computes `Function::quick` for runs of at most `stand_ins_at_once` calls.
class QuickValues {
 public:
  explicit QuickValues(const Operation& operation)
      : function_(*operation.function), argument_(operation.argument_type()) {}

  /// `values` holds those for the mode before, which mostly serve this one too.
  void compute(const Run& run, std::size_t mode, Rounding rounding, double* values) {
    if (mode > 0 && !function_.reads_rounding) return;
    if (run.first[0] != first_ || run.count != x_.size()) decode_first_arguments(run);
    const FormatLayout layout = layout_of(argument_.format());
    const QuickCall call{0, argument_.approximate(run.first[1]), rounding, layout.precision,
                         layout.emin};
    quick::for_each_first(function_.quick, call, x_, values);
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

  const Function& function_;
  Type argument_;
  /// The values of the first arguments, and the first one's encoding.
  std::vector<double> x_;
  Encoding first_ = 0;
};

/// For an integer result. One that is right only needs counting.
class ByQuickIntegers final : public ByMpfr {
 public:
  explicit ByQuickIntegers(const Trial& trial) : ByMpfr(trial), quick_(operation_) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    for (Run rest = run; rest.count > 0;) {
      const Run some = take_from(rest, std::min<std::uint32_t>(rest.count, stand_ins_at_once));
      for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
        quick_.compute(some, mode, modes_[mode].rounding, values_.data());
        add_in_mode(some, calls.results(mode), mode, tallies);
      }
    }
  }

 private:
  void add_in_mode(const Run& run, const void* results, std::size_t mode,
                   std::span<Tally> tallies) {
    const Type type = operation_.result_type();
    const Match match = operation_.function->match;
    std::uint32_t right = 0;
    std::uint32_t first_right = 0;
    // The results between two that go to MPFR are right.
    ErrorSink* const sink = sink_of_job(mode);
    std::uint32_t plotted = 0;
    const auto plot_up_to = [&](std::uint32_t end) {
      if (sink != nullptr) sink->add(run.at(plotted), {}, end - plotted);
      plotted = end + 1;
    };
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const Encoding result = type.load(results, run.place + i);
      if (values_[i] == no_stand_in || !matches(match, type, result, ExactInteger(values_[i]))) {
        add_one({run.at(i), result}, mode, tallies);
        plot_up_to(i);
      } else if (right++ == 0) {
        first_right = i;
      }
    }
    plot_up_to(run.count);
    if (right > 0)
      tallies[mode].add({run.at(first_right), type.load(results, run.place + first_right)}, {},
                        right);
  }

  QuickValues quick_;
  std::array<double, stand_ins_at_once> values_{};
};

/// A proof costs as much as some tens of MPFR's values, so a shorter row gets none.
constexpr std::uint32_t least_row = 256;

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
    reach_ = model_ ? reach : std::max(reach / 16, least_row / 4);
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
class ByStandIns final : public ByMpfr {
 public:
  explicit ByStandIns(const Trial& trial)
      : ByMpfr(trial),
        judge_(operation_, trial.limit, modes_.size() > 1 ? Memory::batch : Memory::one_input),
        source_(operation_) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    for (Run rest = run; rest.count > 0;) {
      const Cover cover = source_.cover(rest);
      const Run some = take_from(rest, std::min<std::uint32_t>(cover.count, stand_ins_at_once));
      if (!cover.has_stand_ins) {
        ByMpfr::add(some, calls, tallies);
        continue;
      }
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

/// For results in the format F, which is wider than the comparer's lanes. A run that no model fits
/// is halved.
template <Format F>
class ByWideModels final : public ByMpfr {
 public:
  explicit ByWideModels(const Trial& trial)
      : ByMpfr(trial), limit_(trial.limit), scalar_(operation_, trial.limit) {}

  void add(const Run& run, const Calls& calls, std::span<Tally> tallies) override {
    if (run.count < least_row) return ByMpfr::add(run, calls, tallies);
    const std::optional<WideModel> model = WideModel::over(operation_, run.first, run.count);
    if (!model) {
      Run rest = run;
      add(take_from(rest, run.count / 2), calls, tallies);
      return add(rest, calls, tallies);
    }
    for (std::size_t mode = 0; mode < modes_.size(); ++mode) {
      add_in_mode(*model, run, static_cast<const F*>(calls.results(mode)) + run.place, mode,
                  tallies[mode]);
    }
    tallies.front().exact_calls += scalar_.take_exact_calls();
  }

 private:
  /// Inlining keeps the usual verdict, that of a correct result, in registers.
  [[gnu::flatten]] void add_in_mode(const WideModel& model, const Run& run, const F* results,
                                    std::size_t mode, Tally& tally) {
    const Mode effective = modes_[mode];
    ErrorSink* const sink = sink_of_job(mode);
    Case one{run.first};
    for (std::uint32_t i = 0; i < run.count; ++i, ++one.input[0]) {
      const FPBits<F> result(results[i]);
      one.result = result.bits();
      const std::optional<Reference<F>> exact = model.reference<F>(i);
      if (exact && !limit_.restricted && sink == nullptr) {
        const Verdict plain = plain_verdict(result, *exact, stand_in_tolerance, effective, limit_);
        if (plain.outcome == Outcome::correct && plain.breach == Breach::no) {
          tally.add(one, plain);
          continue;
        }
      }
      add_unusual(one, exact, effective, tally, sink);
    }
  }

  [[gnu::noinline]] void add_unusual(const Case& one, const std::optional<Reference<F>>& exact,
                                     Mode mode, Tally& tally, ErrorSink* sink) {
    const Verdict verdict =
        exact ? scalar_.verdict(one.input, one.result, mode, *exact, stand_in_tolerance)
              : scalar_.verdict(one.input, one.result, mode);
    tally.add_with_example(one, verdict);
    if (sink != nullptr) sink->add(one.input, verdict);
  }

  Limit limit_;
  ScalarJudge<F> scalar_;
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
    const bool is_exact = has_quick_form(operation_);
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

bool has_quick_form(const Operation& operation) {
  return operation.function->quick != nullptr && operation.argument_type().width() <= 32;
}

std::unique_ptr<RunJudge> run_judge_for(const Trial& trial, bool mpfr_only) {
  const Operation& operation = trial.operation();
  const Type result = operation.result_type();
  const bool converts_exactly =
      operation.type.is_integer() && result == FormatId::binary64 && has_quick_form(operation);
  if (!mpfr_only && (operation.is_judged_by_distance() || converts_exactly))
    return std::make_unique<ByDistance>(trial);
  if (!mpfr_only && result.is_integer() && has_quick_form(operation))
    return std::make_unique<ByQuickIntegers>(trial);
  if (mpfr_only || result.is_integer() || (result.width() > 64 && !operation.function->series))
    return std::make_unique<ByMpfr>(trial);
  if (result == FormatId::x87) return std::make_unique<ByWideModels<Float80>>(trial);
  if (result == FormatId::binary128) return std::make_unique<ByWideModels<Float128>>(trial);
  return visit_format_of_width<4, 64>(
      result.format(), [&]<Format F>(F) -> std::unique_ptr<RunJudge> {
        if constexpr (FormatTraits<F>::width <= 32) {
          // A smooth function's quick form answers only for 16 bits.
          const bool is_quick =
              has_quick_form(operation) &&
              (!operation.function->series || operation.argument_type().width() <= 16);
          if (is_quick) return std::make_unique<ByStandIns<F, QuickSource>>(trial);
          if (can_certify_pieces(operation) && !operation.function->reads_rounding)
            return std::make_unique<ByStandIns<F, BlockSource>>(trial);
        }
        return std::make_unique<ByStandIns<F, ModelSource>>(trial);
      });
}

}  // namespace fpmath::inline audit
