#include "fpmath/utils/audit/flags/flag_judge.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/oracle/functions/quick_values.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/oracle/types/undecidable.h"

namespace fpmath::inline audit {
namespace {

/// A shorter batch does not repay the proofs for a binade.
constexpr std::size_t fewest_calls_for_blocks = 4096;

// These do not branch, so that a loop over them can be vectorised.
constexpr bool both(bool a, bool b) { return (static_cast<int>(a) & static_cast<int>(b)) != 0; }
constexpr bool either(bool a, bool b) { return (static_cast<int>(a) | static_cast<int>(b)) != 0; }
/// With `std::bit_cast`, GCC copies the struct, and then does not vectorise.
std::uint16_t word_of(const Raised& raised) {
  std::uint16_t word = 0;
  std::memcpy(&word, &raised, sizeof word);
  return word;
}

/// The first index from `i` on for which `holds` is false, or `end`.
template <typename Predicate>
std::size_t first_without(std::size_t i, std::size_t end, const Predicate holds) {
  constexpr std::size_t group = 64;
  if (i == end || !holds(i)) return i;
  for (; i + group <= end; i += group) {
    unsigned exceptions = 0;
    for (std::size_t k = 0; k < group; ++k) exceptions |= holds(i + k) ? 0U : 1U;
    if (exceptions != 0) break;
  }
  while (i < end && holds(i)) ++i;
  return i;
}

bool has_stand_ins(const Block& block) { return block.kind != Block::Kind::mpfr; }

/// What the oracle is not needed for.
enum class Evident {
  nothing,
  /// Normal results below the largest without a signal, and finite ones with underflow alone.
  ordinary_results,
  /// Finite results without a signal.
  finite_results,
  /// Any call without a signal.
  silence,
};

Evident evident_for(const FlagRules& rules) {
  const Operation& first = rules.outputs.front();
  if (first.function->rules == CRules::quiet) return Evident::silence;
  if (rules.outputs.size() == 1 && first.result_type().is_integer()) return Evident::nothing;
  if (first.function->rules == CRules::exact_without_inexact) return Evident::finite_results;
  return (rules.watched() & FE_INEXACT) == 0 ? Evident::ordinary_results : Evident::nothing;
}

/// F is the format of the results that are not integers.
template <Format F>
class FlagJudgeIn final : public FlagJudge {
 public:
  explicit FlagJudgeIn(const FlagRules& rules)
      : rules_(rules),
        operation_(rules.outputs.front()),
        argument_(operation_.argument_type()),
        argument_layout_(layout_of(argument_.format())),
        evident_(evident_for(rules)),
        is_regular_(std::ranges::all_of(
            operation_.function->special_cases,
            [](const SpecialCase& special) { return special.ruling.raises == Raises::usual; })) {
    for (const Operation& output : rules.outputs) {
      oracles_.push_back(result_oracle(output));
      if (!output.result_type().is_integer()) floating_.push_back(output.result_index());
    }
  }

  void judge(const Batch& batch, std::span<const Raised> raised, Rounding rounding,
             FlagTally& tally) override {
    if (tally.inputs == 0) tally.sample = argument_.load(batch.arguments[0]);
    tally.inputs += batch.count;
    uses_blocks_ = batch.count >= fewest_calls_for_blocks;
    if (rules_.blocks.front()) inputs_ = encodings_of(batch);
    for (std::size_t i = skip_evident(batch, raised.data(), 0); i < batch.count;) {
      std::size_t alike = plain_overflows(batch, raised.data(), i);
      if (alike == 0) {
        alike = calls_alike(batch, raised.data(), i);
        judge_calls(batch, i, alike, raised[i], rounding, tally);
      }
      i = skip_evident(batch, raised.data(), i + alike);
    }
  }

 private:
  static constexpr bool is_narrow = FormatTraits<F>::width <= 32;

  static bool is_below_top(FPBits<F> y) { return y.magnitude() < FPBits<F>::max_normal().bits(); }
  static bool is_small(FPBits<F> y) { return y.magnitude() < FPBits<F>::min_normal().bits(); }
  static bool is_ordinary(FPBits<F> y) {
    constexpr auto least = FPBits<F>::min_normal().bits();
    return static_cast<typename FPBits<F>::Bits>(y.magnitude() - least) <
           FPBits<F>::max_normal().bits() - least;
  }

  /// For an argument of at most 32 bits.
  [[nodiscard]] const std::uint32_t* encodings_of(const Batch& batch) {
    if (argument_.width() == 32) return static_cast<const std::uint32_t*>(batch.arguments[0]);
    widened_.resize(batch.count);
    for (std::size_t i = 0; i < batch.count; ++i)
      widened_[i] = static_cast<std::uint32_t>(argument_.load(batch.arguments[0], i));
    return widened_.data();
  }

  /// The first call from `i` on that needs a closer look.
  [[nodiscard]] std::size_t skip_evident(const Batch& batch, const Raised* raised, std::size_t i) {
    if (evident_ == Evident::nothing) return skip_inexact(batch, raised, i);
    if (evident_ == Evident::silence) {
      return first_without(i, batch.count, [=](std::size_t k) { return word_of(raised[k]) == 0; });
    }
    const auto* first = static_cast<const F*>(batch.results[floating_.front()]);
    const auto* second = static_cast<const F*>(batch.results[floating_.back()]);
    if (evident_ == Evident::finite_results) {
      return first_without(i, batch.count, [=](std::size_t k) {
        return both(word_of(raised[k]) == 0, FPBits<F>(first[k]).is_finite());
      });
    }
    // Nearly all calls pass this simpler test.
    i = first_without(i, batch.count, [=](std::size_t k) {
      return both(word_of(raised[k]) == 0,
                  both(is_ordinary(FPBits<F>(first[k])), is_ordinary(FPBits<F>(second[k]))));
    });
    return first_without(i, batch.count, [=](std::size_t k) {
      const FPBits<F> a(first[k]);
      const FPBits<F> b(second[k]);
      const std::uint16_t word = word_of(raised[k]);
      const bool silent = both(word == 0, both(!is_small(a), !is_small(b)));
      const bool underflows = either(word == word_of({FE_UNDERFLOW}),
                                     both(word == word_of({FE_UNDERFLOW, ERANGE}), is_small(a)));
      return both(either(silent, underflows), both(is_below_top(a), is_below_top(b)));
    });
  }

  /// `skip_evident` for ordinary results that raise inexact alone, and that a block proves inexact.
  [[nodiscard]] std::size_t skip_inexact(const Batch& batch, const Raised* raised, std::size_t i) {
    if constexpr (is_narrow) {
      if (oracles_.size() > 1 || !uses_blocks_ || !rules_.blocks.front()) return i;
      const std::uint32_t* inputs = inputs_;
      const auto* results = static_cast<const F*>(batch.results[0]);
      for (; i < batch.count; ++i) {
        if (raised[i] != Raised{FE_INEXACT} || !is_ordinary(FPBits<F>(results[i]))) break;
        const std::uint32_t x = inputs[i];
        const Block& block = *block_at(0, x);
        if (!has_stand_ins(block) || block.is_constant()) break;
        const Reference<F> reference = reference_of<F>(block.stand_in(x));
        if (!block.decides(reference) || !reference.is_inexact() || reference.is_tiny()) break;
      }
    }
    return i;
  }

  [[nodiscard]] const Block* block_at(int output, std::uint32_t x) {
    if (!uses_blocks_ || !rules_.blocks[output]) return nullptr;
    const Block*& block = last_blocks_[output];
    if (block == nullptr || x - block->first >= block->count)
      block = &rules_.blocks[output]->find(x);
    return block;
  }

  /// The calls from `i` on that have finite exact values by one block, give an infinity, and signal
  /// an overflow in full. Those signals are allowed even if the infinity is wrong.
  [[nodiscard]] std::size_t plain_overflows(const Batch& batch, const Raised* raised,
                                            std::size_t i) {
    if constexpr (is_narrow) {
      if (oracles_.size() > 1 || !rules_.blocks.front() || !is_regular_ ||
          operation_.function->is_exact()) {
        return 0;
      }
      const std::uint32_t* inputs = inputs_ + i;
      const auto* results = static_cast<const F*>(batch.results[0]) + i;
      if (!FPBits<F>(*results).is_inf()) return 0;
      const Block* block = block_at(0, *inputs);
      const Raised* signals = raised + i;
      const int error_number = signals->error_number;
      if (block == nullptr || block->kind != Block::Kind::polynomial ||
          signals->flags != ((FE_OVERFLOW | FE_INEXACT) & rules_.watched()) ||
          (error_number != ERANGE &&
           (error_number != 0 || rules_.errno_policy == ErrnoPolicy::required))) {
        return 0;
      }
      const Piece piece = *block;
      return first_without(0, batch.count - i, [=](std::size_t k) {
        return both(
            both(inputs[k] - piece.first < piece.count, word_of(signals[k]) == word_of(*signals)),
            FPBits<F>(results[k]).is_inf());
      });
    }
    return 0;
  }

  /// The calls from `i` on that have consecutive inputs of one class and one constant block, and
  /// equal results and signals. One verdict serves them all.
  [[nodiscard]] std::size_t calls_alike(const Batch& batch, const Raised* raised, std::size_t i) {
    if constexpr (is_narrow) {
      if (oracles_.size() > 1 || !rules_.blocks.front()) return 1;
      const std::uint32_t* inputs = inputs_ + i;
      const auto* results = static_cast<const F*>(batch.results[0]) + i;
      const std::uint32_t x = *inputs;
      const Block* block = block_at(0, x);
      if (block == nullptr || !block->is_constant()) return 1;
      const std::size_t most =
          std::min<std::size_t>(batch.count - i, inputs_alike(*block, x, argument_layout_));
      const FPBits<F> result(*results);
      const bool is_nan = result.is_nan();
      const Raised* signals = raised + i;
      return first_without(1, most, [=](std::size_t k) {
        const FPBits<F> y(results[k]);
        return both(both(inputs[k] == static_cast<std::uint32_t>(x + k),
                         word_of(signals[k]) == word_of(*signals)),
                    either(y.bits() == result.bits(), both(is_nan, y.is_nan())));
      });
    }
    return 1;
  }

  /// An expression may throw `Undecidable`.
  [[nodiscard]] ExactFacts facts_at(int output, const Input& input, Rounding rounding) {
    const Operation& operation = rules_.outputs[output];
    if constexpr (is_narrow) {
      const auto x = static_cast<std::uint32_t>(input[0]);
      const Block* block = block_at(output, x);
      std::optional<Reference<F>> reference;
      if (block != nullptr && has_stand_ins(*block)) {
        reference = reference_of<F>(block->is_constant() ? block->value.coefficients[0]
                                                         : block->stand_in(x));
        if (!block->decides(*reference)) reference.reset();
      } else if (const auto stand_in = quick_value(operation, input, rounding)) {
        if (operation.result_type().is_integer())
          return {.nan = std::isnan(*stand_in), .infinite = std::isinf(*stand_in)};
        reference = reference_of<F>(*stand_in);
      }
      // Tininess changes within the last half ULP below the normal numbers, where a stand-in may
      // be on the other side.
      if (reference && reference->whole_halves() != Reference<F>::binade_start - 1)
        return facts_of(*reference, rounding);
    }
    return oracles_[output]->facts(input, rounding);
  }

  [[nodiscard]] std::optional<double> quick_value(const Operation& operation, const Input& input,
                                                  Rounding rounding) const {
    if (rules_.mpfr_only || !has_quick_doubles(operation)) return std::nullopt;
    const auto value = [&](Encoding x) {
      return argument_.format() == FormatTraits<F>::id ? FPBits<F>::from_bits(x).to_double()
                                                       : argument_.approximate(x);
    };
    double stand_in = 0;
    quick_doubles(operation.function->quick, quick_setting(operation, rounding),
                  std::array{value(input[0])}, value(input[1]), &stand_in);
    if (stand_in == no_stand_in) return std::nullopt;
    return stand_in;
  }

  /// Whether an ordinary call raised inexact if it should have, and nothing else.
  [[nodiscard]] bool is_plainly_right(const ExactFacts& exact, Encoding result,
                                      Raised raised) const {
    return is_regular_ && oracles_.size() == 1 && !floating_.empty() && !exact.nan &&
           !exact.infinite && !exact.overflows && !exact.tiny &&
           is_ordinary(FPBits<F>::from_bits(result)) &&
           raised == Raised{static_cast<std::uint8_t>(exact.inexact ? FE_INEXACT : 0)};
  }

  /// The rules that a call breaks.
  [[nodiscard]] std::vector<SignalRule> broken_rules(const Input& input, const Output& output,
                                                     std::span<const ExactFacts> facts,
                                                     Raised raised, Rounding rounding) const {
    if (is_plainly_right(facts[0], output[0], raised)) return {};
    const Demands demands = demands_of(operation_, input, output, facts, rounding);
    const Demand& demand = rules_.strict ? demands.ideal : demands.required;
    std::vector<SignalRule> broken;
    if ((raised.flags & Raised::changed_modes) != 0) broken.push_back(SignalRule::of_modes());
    const int wrong = demand.wrong_flags(raised.flags & FE_ALL_EXCEPT);
    for (int k = 0; k < SignalRule::flag_count; ++k) {
      if ((wrong & every_flag[k]) != 0)
        broken.push_back(SignalRule::of_flag(k, (raised.flags & every_flag[k]) != 0));
    }
    const int got = raised.error_number;
    const bool is_judged = got != 0 ? rules_.errno_policy != ErrnoPolicy::ignored
                                    : rules_.errno_policy == ErrnoPolicy::required;
    if (is_judged && !demand.allows_errno(got))
      broken.push_back(SignalRule::of_errno(got, demands.ideal.error_number));
    return broken;
  }

  /// `broken_rules` at the exact values. At one that is undecided, they must be the same on every
  /// side.
  [[nodiscard]] std::vector<SignalRule> broken_by(const Input& input, const Output& output,
                                                  Raised raised, Rounding rounding) {
    try {
      std::array<ExactFacts, max_results> facts;
      for (int k = 0; k < std::ssize(oracles_); ++k) {
        const bool matters = oracles_.size() == 1 || !rules_.outputs[k].result_type().is_integer();
        if (matters) facts[k] = facts_at(k, input, rounding);
      }
      return broken_rules(input, output, std::span(facts).first(oracles_.size()), raised, rounding);
    } catch (const Undecidable& value) {
      const auto at = [&](const Real& side) {
        const std::array facts{facts_of(reference_of<F>(side), rounding)};
        return broken_rules(input, output, facts, raised, rounding);
      };
      const auto agrees = [&](const Real& side) { return at(side) == at(*value.near); };
      if (value.near && std::ranges::all_of(value.sides(), agrees)) return at(*value.near);
      return {SignalRule::undecided()};
    }
  }

  void judge_calls(const Batch& batch, std::size_t i, std::size_t count, Raised raised,
                   Rounding rounding, FlagTally& tally) {
    const Input input = input_at(operation_.signature, batch, i);
    const Output output = output_at(operation_.signature, batch, i);
    const std::vector<SignalRule> broken = broken_by(input, output, raised, rounding);
    for (const SignalRule rule : broken)
      tally.findings[rule].merge(
          {count, input, output[0], raised, input[0] + (count - 1), digest_of(input, count)});
    if (std::ranges::any_of(broken, &SignalRule::is_of_flags)) tally.wrong_flags += count;
    if (std::ranges::any_of(broken, &SignalRule::is_of_errno)) tally.wrong_errno += count;
  }

  const FlagRules& rules_;
  const Operation& operation_;
  /// That of the first argument, which need not be F.
  Type argument_;
  FormatLayout argument_layout_;
  Evident evident_;
  /// Whether its exact value alone decides which flags it raises.
  bool is_regular_;
  std::vector<std::unique_ptr<ResultOracle>> oracles_;
  /// The outputs that are not integers.
  std::vector<int> floating_;
  bool uses_blocks_ = false;
  /// The encodings of the batch's arguments, if the first output has blocks.
  const std::uint32_t* inputs_ = nullptr;
  std::vector<std::uint32_t> widened_;
  std::array<const Block*, max_results> last_blocks_{};
};

}  // namespace

LazyBlocks::LazyBlocks(const Operation& operation, std::vector<Mode> modes)
    : operation_(operation),
      modes_(std::move(modes)),
      binades_(layout_of(operation.format).binade(layout_of(operation.format).last_encoding()) +
               1) {}

const Block& LazyBlocks::find(std::uint32_t input) {
  const std::uint32_t index = layout_of(operation_.format).binade(input);
  Binade& binade = binades_[index];
  std::call_once(binade.made, [&] { binade.blocks = certify_binade(operation_, index, modes_); });
  return *std::ranges::lower_bound(binade.blocks, input, {}, &Block::last);
}

int FlagRules::watched() const {
  return strict || outputs.front().function->is_exact() ? FE_ALL_EXCEPT
                                                        : FE_ALL_EXCEPT & ~FE_INEXACT;
}

std::unique_ptr<FlagJudge> flag_judge(const FlagRules& rules) {
  FormatId format = rules.outputs.front().format;
  for (const Operation& output : rules.outputs) {
    if (!output.result_type().is_integer()) format = output.result_type().format();
  }
  return visit_any_format(format, [&]<Format F>(F) -> std::unique_ptr<FlagJudge> {
    return std::make_unique<FlagJudgeIn<F>>(rules);
  });
}

}  // namespace fpmath::inline audit
