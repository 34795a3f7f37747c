#include "fpmath/utils/audit/sweep/tile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fpmath/utils/audit/list_runner.h"
#include "fpmath/utils/audit/sweep/tile_simd.h"
#include "fpmath/utils/oracle/functions/quick_pairs.h"
#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/oracle/proof/local_model.h"
#include "fpmath/utils/verdict/integer_match.h"
#include "fpmath/utils/verdict/scalar_judge.h"

namespace fpmath::inline audit {
namespace {

/// Values below `bound` that differ much for neighbouring `i`, and have no short period.
std::uint64_t scattered(std::uint64_t i, std::uint64_t bound) {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  const std::uint64_t fraction = i * golden_ratio;
  return static_cast<std::uint64_t>(UInt128{fraction} * bound >> 64);
}

/// The combinations of the arguments after the first, by their numbers.
class Combinations {
 public:
  Combinations(const Subject& subject, std::span<const Range> ranges)
      : operation_(subject.operation()),
        ranges_(ranges),
        count_(static_cast<std::uint64_t>(size_of(ranges.subspan(1)))) {
    if (combinations_mixed(subject) == 1) return;
    step_ = scattered(1, count_);
    while (std::gcd(step_, count_) != 1) ++step_;
  }

  [[nodiscard]] Input operator[](std::uint64_t number) const {
    std::uint64_t index = number * step_ % count_;
    Input input{};
    for (std::size_t k = ranges_.size(); k-- > 1;) {
      const auto size = static_cast<std::uint64_t>(ranges_[k].size());
      input[k] = NumberLine(operation_.argument_type(k)).encoding(ranges_[k].at(index % size));
      index /= size;
    }
    return input;
  }

 private:
  const Operation& operation_;
  std::span<const Range> ranges_;
  /// At most 2^32.
  std::uint64_t count_;
  std::uint64_t step_ = 1;
};

/// The place of a call among `rows` rows of `length` first arguments, if the rows are mixed: each
/// first argument keeps its column, and the columns are rotated by different amounts.
std::size_t mixed_place(std::size_t row, std::size_t column, std::size_t rows, std::size_t length) {
  const std::size_t moved = row + scattered(column, rows);
  return (moved < rows ? moved : moved - rows) * length + column;
}

/// The value of each encoding, for a format that is narrower than binary32.
template <Format F>
const float* narrow_values() {
  static const std::vector<float> values = [] {
    std::vector<float> all(FormatTraits<F>::width < 32 ? 1 << 16 : 0);
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = static_cast<float>(FPBits<F>::from_bits(i).to_double());
    return all;
  }();
  return values.data();
}

template <Format F>
StripRules strip_rules(const Function& function, Rounding rounding, const Limit& limit) {
  const double huge = power_of_two(FormatTraits<F>::emax + 1);
  const auto overflowed = [&](double value) {
    return correct_result(reference_of<F>(value), rounding).to_double();
  };
  const double most = limit.max_ulp != infinite_error ? limit.max_ulp : 0;
  // A stand-in is on the same side of a multiple of one half as the exact value.
  const double doubt = 2 * most == std::trunc(2 * most) ? 0 : 2 * stand_in_tolerance;
  return {rounding,
          FormatTraits<F>::precision,
          FPBits<F>::min_normal().to_double(),
          FPBits<F>::max_normal().to_double(),
          huge,
          {overflowed(huge), overflowed(-huge)},
          limit.bounds_error() ? std::max(most - doubt, 0.0) : 1,
          !function.nan_result};
}

/// Judges by `Function::quick`. F is the result's format, or binary32 if that is an integer.
template <Format F>
class QuickTile {
 public:
  QuickTile(const Trial& trial, std::span<const Range> ranges, const Tile& tile)
      : trial_(trial),
        operation_(trial.operation()),
        function_(*operation_.function),
        combinations_(trial.subject, ranges),
        is_mixed_(combinations_mixed(trial.subject) > 1),
        tile_(tile),
        argument_(operation_.argument_type()),
        scalar_(operation_, trial.limit),
        mpfr_(judge_for(operation_, trial.limit)),
        columns_(operation_.signature),
        tallies_(trial.modes.size()) {}

  std::vector<Tally> run() && {
    const std::uint32_t mixed = std::min(combinations_mixed(trial_.subject), tile_.combinations);
    // So many calls repay the two switches of process.
    const auto size = std::max<std::uint32_t>(trial_.subject.batch_size(), 1 << 16);
    const std::uint32_t length = std::min(size / mixed, tile_.count);
    const std::uint32_t rows = size / length;
    for (std::uint32_t x = 0; x < tile_.count; x += length) {
      first_ = static_cast<std::uint32_t>(tile_.first) + x;
      x_.resize(std::min(length, tile_.count - x));
      visit_format_of_width<8, 32>(argument_.format(), [&]<Format A>(A) {
        for (std::uint32_t i = 0; i < x_.size(); ++i)
          x_[i] = FPBits<A>::from_bits(first_ + i).to_double();
      });
      for (std::uint32_t row = 0; row < tile_.combinations; row += rows) {
        run_batch(tile_.first_combination + row, std::min(rows, tile_.combinations - row));
      }
    }
    tallies_.front().exact_calls += scalar_.take_exact_calls() + mpfr_->take_exact_calls();
    return std::move(tallies_);
  }

 private:
  void run_batch(std::uint64_t first_combination, std::uint32_t rows) {
    std::vector<Encoding> y(rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      y[row] = combinations_[first_combination + row][1];
    }
    const std::size_t length = x_.size();
    columns_.resize(rows * length);
    visit_format_of_width<8, 32>(argument_.format(), [&]<Format A>(A) {
      using Bits = typename FormatTraits<A>::Bits;
      for (std::uint32_t row = 0; row < rows; ++row) {
        Bits* const x = static_cast<Bits*>(columns_.argument(0)) + row * length;
        std::iota(x, x + length, static_cast<Bits>(first_));
        if (operation_.arity() == 1) continue;
        Bits* const second = static_cast<Bits*>(columns_.argument(1));
        if (!is_mixed_) std::fill_n(second + row * length, length, static_cast<Bits>(y[row]));
        for (std::size_t i = 0; is_mixed_ && i < length; ++i)
          second[mixed_place(row, i, rows, length)] = static_cast<Bits>(y[row]);
      }
    });
    for (std::size_t mode = 0; mode < tallies_.size(); ++mode) {
      trial_.subject.call(columns_.batch(), trial_.modes[mode]);
      const Mode effective = trial_.effective(trial_.modes[mode]);
      const StripRules rules = strip_rules<F>(function_, effective.rounding, trial_.limit);
      for (std::uint32_t row = 0; row < rows; ++row) {
        const auto place = [=, is_mixed = is_mixed_](std::size_t i) {
          return is_mixed ? mixed_place(row, i, rows, length) : row * length + i;
        };
        if (operation_.result_type().is_integer()) {
          judge_integers(y[row], place, effective, tallies_[mode]);
        } else {
          judge_numbers(y[row], place, effective, rules, tallies_[mode]);
        }
      }
    }
  }

  [[nodiscard]] QuickCall call_with(Encoding y, Mode mode) const {
    const FormatLayout layout = layout_of(argument_.format());
    return {0, argument_.approximate(y), mode.rounding, layout.precision, layout.emin};
  }

  /// One row. `place(i)` is where the batch has the call of `x_[i]`.
  template <typename Place>
  [[gnu::flatten]] void judge_integers(Encoding y, Place place, Mode mode, Tally& tally) {
    QuickCall call = call_with(y, mode);
    const Type type = operation_.result_type();
    const void* const results = columns_.batch().results[function_.result_index];
    Case one{{0, y}};
    // Results that are exactly right only need counting.
    Case first_exact;
    std::uint64_t exact_count = 0;
    for (std::uint32_t i = 0; i < x_.size(); ++i) {
      call.x = x_[i];
      const double stand_in = function_.quick(call);
      one.input[0] = first_ + i;
      one.result = type.load(results, place(i));
      if (stand_in == no_stand_in ||
          !matches(function_.match, type, one.result, ExactInteger(stand_in))) {
        judge_one(one, mode, no_stand_in, tally);
      } else if (exact_count++ == 0) {
        first_exact = one;
      }
    }
    if (exact_count > 0) tally.add(first_exact, {}, exact_count);
  }

  template <typename Place>
  void judge_numbers(Encoding y, Place place, Mode mode, const StripRules& rules, Tally& tally) {
    const QuickCall call = call_with(y, mode);
    const auto* results = static_cast<const F*>(columns_.batch().results[function_.result_index]);
    for (std::size_t start = 0; start < x_.size(); start += TileStrip::capacity) {
      const std::size_t count = std::min<std::size_t>(TileStrip::capacity, x_.size() - start);
      quick::for_each_first(function_.quick, call, std::span(x_).subspan(start, count),
                            strip_.stand_ins.data());
      const float* const values = narrow_values<F>();
      for (std::size_t i = 0; i < count; ++i) {
        const F result = results[place(start + i)];
        if constexpr (std::is_same_v<F, float>) {
          strip_.results[i] = result;
        } else {
          strip_.results[i] = values[FPBits<F>(result).bits()];
        }
      }
      strip_.count = static_cast<std::uint32_t>(count);
      strip_.known_error = tally.worst.error;
      strip_.known_absolute = tally.measures.absolute.error;
      strip_.known_relative = tally.measures.relative.error;
      summarise_strip(strip_, rules, summary_);

      const auto case_at = [&](std::size_t i) {
        return Case{{first_ + start + i, y}, FPBits<F>(results[place(start + i)]).bits()};
      };
      const auto add_peak = [&](Worst& worst, StripSummary::Peak peak) {
        if (peak.size >= std::max(worst.error, 0.0)) worst.add(peak.size, case_at(peak.index));
      };
      const std::size_t correct = count - summary_.left_count;
      tally.histogram[0] += correct - summary_.past_half;
      tally.histogram[1] += summary_.past_half;
      add_peak(tally.worst, summary_.error);
      add_peak(tally.measures.absolute, summary_.absolute);
      add_peak(tally.measures.relative, summary_.relative);
      tally.measures.inputs += correct;
      tally.measures.error_sum += summary_.error_sum;
      tally.measures.signed_sum += summary_.signed_sum;
      for (const std::uint16_t i : std::span(summary_.left).first(summary_.left_count))
        judge_one(case_at(i), mode, strip_.stand_ins[i], tally);
    }
  }

  [[gnu::flatten]] void judge_one(const Case& one, Mode mode, double stand_in, Tally& tally) {
    tally.add_with_example(one, verdict(one, mode, stand_in));
  }

  Verdict verdict(const Case& one, Mode mode, double stand_in) {
    if (stand_in != no_stand_in && !std::isnan(stand_in)) {
      const Reference<F> reference = reference_of<F>(stand_in);
      const Verdict plain = plain_verdict(FPBits<F>::from_bits(one.result), reference,
                                          stand_in_tolerance, mode, trial_.limit);
      if (!plain.is_misrounded() && plain.breach == Breach::no) return plain;
      // Past overflow a stand-in does not tell the size of an error.
      if (!reference.is_huge()) return settle(one, mode, &reference);
    }
    return settle(one, mode, nullptr);
  }

  [[gnu::noinline]] Verdict settle(const Case& one, Mode mode, const Reference<F>* reference) {
    if (reference == nullptr) return mpfr_->verdict(one.input, one.result, mode);
    return scalar_.verdict(one.input, one.result, mode, *reference, stand_in_tolerance);
  }

  TileStrip strip_{};
  StripSummary summary_{};
  const Trial& trial_;
  const Operation& operation_;
  const Function& function_;
  Combinations combinations_;
  bool is_mixed_;
  Tile tile_;
  Type argument_;
  ScalarJudge<F> scalar_;
  std::unique_ptr<Judge> mpfr_;
  Columns columns_;
  std::vector<Tally> tallies_;
  /// The first arguments of a batch: the first one's encoding, and the values.
  std::uint32_t first_ = 0;
  std::vector<double> x_;
};

/// Goes through a tile's first arguments for one combination, and makes local models on the way.
template <Format F>
class ModelRow {
 public:
  ModelRow(const Operation& operation, const Tile& tile, const Input& combination, bool mpfr_only)
      : operation_(operation),
        tile_(tile),
        line_(operation.argument_type()),
        input_(combination),
        mpfr_only_(mpfr_only) {}

  /// Makes number `i` the first argument of `input()`, and gives its reference if a model has one.
  [[nodiscard]] std::optional<Reference<F>> advance_to(std::uint32_t i) {
    const Ordinal x = line_.ordinal(tile_.first + i);
    // A model costs as much as some tens of MPFR's values.
    if (!mpfr_only_ && !is_in_reach(x) && i % (model_ ? 64 : 1024) == 0 && tile_.count - i >= 256) {
      input_[0] = tile_.first + i +
                  std::min<std::int64_t>(model_ ? model_->reach() : 128, (tile_.count - i) / 2);
      centre_ = line_.ordinal(input_[0]);
      model_ = LocalModel::around(operation_, input_, 20);
    }
    input_[0] = tile_.first + i;
    return model_ && is_in_reach(x) ? model_->template at<F>(static_cast<std::int64_t>(x - centre_))
                                    : std::nullopt;
  }
  [[nodiscard]] const Input& input() const { return input_; }

 private:
  [[nodiscard]] bool is_in_reach(Ordinal x) const {
    return model_ && x >= centre_ - model_->reach() && x <= centre_ + model_->reach();
  }

  const Operation& operation_;
  const Tile& tile_;
  NumberLine line_;
  Input input_;
  bool mpfr_only_;
  std::optional<LocalModel> model_;
  Ordinal centre_ = 0;
};

/// Judges by local models where there are any, and else by MPFR. F is the format that those decide.
template <Format F>
std::vector<Tally> sweep_by_models(const Trial& trial, std::span<const Range> ranges,
                                   const Tile& tile, bool mpfr_only) {
  constexpr std::uint32_t length = 4096;
  const Operation& operation = trial.operation();
  std::vector<Tally> tallies(trial.modes.size());
  ListRunner list(trial);
  ScalarJudge<F> scalar(operation, trial.limit);
  const auto mpfr = judge_for(operation, trial.limit);
  std::vector<Input> inputs;
  std::vector<std::optional<Reference<F>>> references;
  const auto judge_all = [&] {
    list.add(inputs, tallies, [&](std::size_t i, Encoding result, Mode mode) {
      return references[i]
                 ? scalar.verdict(inputs[i], result, mode, *references[i], LocalModel::tolerance)
                 : mpfr->verdict(inputs[i], result, mode);
    });
    inputs.clear();
    references.clear();
  };

  const Combinations combinations(trial.subject, ranges);
  const std::uint32_t mixed = combinations_mixed(trial.subject);
  for (std::uint32_t first_row = 0; first_row < tile.combinations; first_row += mixed) {
    std::vector<ModelRow<F>> rows;
    for (std::uint32_t row = first_row; row < std::min(first_row + mixed, tile.combinations); ++row)
      rows.emplace_back(operation, tile, combinations[tile.first_combination + row], mpfr_only);
    const std::uint32_t most = length / rows.size();
    for (std::uint32_t start = 0; start < tile.count; start += most) {
      const std::uint32_t count = std::min(most, tile.count - start);
      const std::size_t earlier = inputs.size();
      inputs.resize(earlier + rows.size() * count);
      references.resize(inputs.size());
      for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::uint32_t i = 0; i < count; ++i) {
          const std::size_t place = earlier + mixed_place(row, i, rows.size(), count);
          references[place] = rows[row].advance_to(start + i);
          inputs[place] = rows[row].input();
        }
      }
      if (inputs.size() > length / 2) judge_all();
    }
  }
  if (!inputs.empty()) judge_all();
  tallies.front().exact_calls += scalar.take_exact_calls() + mpfr->take_exact_calls();
  return tallies;
}

}  // namespace

std::uint32_t combinations_mixed(const Subject& subject) {
  return subject.lanes() > 1 && subject.operation().arity() > 1 ? 16 : 1;
}

bool has_quick_form(const Operation& operation) {
  return operation.function->quick != nullptr && operation.argument_type().width() <= 32;
}

std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges, const Tile& tile,
                              bool mpfr_only) {
  const Type result = trial.operation().result_type();
  const FormatId format =
      result.is_integer() || result.width() > 64 ? FormatId::binary32 : result.format();
  if (has_quick_form(trial.operation()) && !mpfr_only && !trial.excluded) {
    return visit_format_of_width<8, 32>(
        format, [&]<Format F>(F) { return QuickTile<F>(trial, ranges, tile).run(); });
  }
  return visit_format_of_width<8, 64>(
      format, [&]<Format F>(F) { return sweep_by_models<F>(trial, ranges, tile, mpfr_only); });
}

}  // namespace fpmath::inline audit
