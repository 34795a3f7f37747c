// One line of an audit's report: a set of inputs in one mode.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/audit/flags/flag_tally.h"
#include "fpmath/utils/audit/plot/plot.h"
#include "fpmath/utils/audit/shape.h"
#include "fpmath/utils/audit/trial.h"
#include "fpmath/utils/subject/paths/paths.h"
#include "fpmath/utils/verdict/tally.h"

namespace fpmath::inline audit {

/// The verdicts for inputs whose first arguments have encodings from `first` to `last`.
struct Subtotal {
  Encoding first;
  Encoding last;
  Tally tally;
};

enum class Method {
  /// Every input of the range was judged.
  sweep,
  /// Some were, so the largest error is a lower bound.
  search,
  /// The inputs of a file were.
  list,
};

/// The part of a built-in list that a search has tried: all its cases within `bounds`.
struct ListEvidence {
  std::uint64_t cases = 0;
  int bits = 0;
  std::string bounds{};
  /// Whether dense families lie there too, of which only the ends were tried.
  bool has_families = false;
};

/// The hard-to-round cases among a search's inputs. docs/internals/hard.md defines their bits.
struct HardEvidence {
  std::uint64_t cases = 0;
  /// The most bits of a case.
  int hardest = 0;
  /// If not 0, the cases are all those of the range with at least so many bits.
  int complete_from = 0;
  /// If not 0, the fewest bits of a case that was misrounded.
  int misrounds_from = 0;
  std::optional<ListEvidence> built_in{};
};

/// What watching the subject's code showed. See `Paths`.
struct BranchReport {
  std::uint64_t reached = 0;
  std::uint64_t total = 0;
  std::vector<SourceLine> unreached{};
  /// Inputs that reach all of those branches, with their correct results.
  std::vector<Case> cover{};
  /// If the limit is broken: the worst input and the first that breaks it, with their paths' sides.
  std::vector<std::pair<Input, std::vector<Stretch>>> failing_paths{};
};

/// What a row's worst input gave when it was tried again alone, and MPFR's verdict on that.
struct LoneCall {
  Encoding result;
  double error;
  bool breaks_limit;
};

struct Row {
  std::string range;
  /// What the range holds, in words.
  std::string bounds;
  Method method;
  Mode mode{};
  /// The run stopped before all its inputs were judged.
  bool partial = false;
  /// `worst.error` is MPFR's figure here, and in `binades`.
  Tally tally{};
  /// The encoding of the correct result for the worst input.
  Encoding correct = 0;
  /// In the order of their encodings. For binary64, each is a group of eight.
  std::vector<Subtotal> binades{};
  /// Each reaches from one input that breaks the limit to another, with no long gap between.
  std::vector<Subtotal> breaches{};
  /// For a search: lists that depend on neither the subject, the seed nor the budget.
  std::vector<Row> fixed_samples{};
  /// The error of each of `SearchOptions::recalled` that is in the range.
  std::vector<Worst> rejudged{};
  std::optional<HardEvidence> hard{};
  std::optional<BranchReport> branches{};
  /// If there is none although it was sought, the reason.
  std::string unwatched{};
  /// `DeviceAuditor::own_build`, if that was swept.
  std::string swept_build{};
  /// If they were judged.
  std::optional<FlagReport> flags{};
  std::optional<Shape> shape{};
  std::optional<Plot> plot{};

  /// Set if the worst input, tried alone, does not give what the row says.
  std::optional<LoneCall> lone_call{};
  /// Whether the limit holds at some of the inputs, and whether it leaves out some.
  bool has_limited_input = false;
  bool has_unlimited_input = false;

  [[nodiscard]] bool is_exhaustive() const { return method == Method::sweep && !partial; }
  /// Whether `tally.measures` is about every input that was judged. Its two errors are then MPFR's.
  [[nodiscard]] bool is_measured() const {
    return tally.judged() > 0 && tally.measures.inputs == tally.judged();
  }
  /// The errors that are not ranked are not known well enough for a mean.
  [[nodiscard]] bool has_mean() const { return is_measured() && tally.unranked == 0; }
  /// The mean of the finite errors in ULPs, without and with their signs; 0 if there is none.
  [[nodiscard]] double mean_ulp() const { return mean_of(tally.measures.error_sum); }
  [[nodiscard]] double bias_ulp() const { return mean_of(tally.measures.signed_sum); }
  [[nodiscard]] double mean_of(Int128 sum) const;
};

/// First arguments that agree above this bit share an entry of `Row::binades`.
[[nodiscard]] int binade_group_shift(Type argument);

/// Fills in `row`, whose mode is set, from parts in the order of their encodings.
void summarise(const Trial& trial, std::span<const Subtotal> parts, bool with_binades, Row& row);

/// The lower and the upper end, as text.
[[nodiscard]] std::pair<std::string, std::string> bounds_of(const Operation& operation,
                                                            const Subtotal& part);

}  // namespace fpmath::inline audit
