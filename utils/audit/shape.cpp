#include "fpmath/utils/audit/shape.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/audit/context.h"
#include "fpmath/utils/audit/exclusion.h"
#include "fpmath/utils/oracle/expression/outline.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline audit {

static std::vector<std::uint64_t> to_words(const ShapeCount& count) {
  return {count.checked, count.breaks, static_cast<std::uint64_t>(count.example),
          static_cast<std::uint64_t>(count.example >> 64)};
}

static void from_words(std::span<const std::uint64_t> words, ShapeCount& count) {
  if (words.size() == 4) count = {words[0], words[1], Encoding{words[3]} << 64 | words[2]};
}

namespace {

/// A range with more inputs is checked in `sampled_runs` runs of `sampled_length`, evenly spread.
constexpr double most_to_check = 0x1p32;
constexpr std::uint64_t sampled_runs = 4096;
constexpr std::uint32_t sampled_length = 4096;

void merge(ShapeCount& sum, const ShapeCount& more) {
  sum = {sum.checked + more.checked, sum.breaks + more.breaks, std::min(sum.example, more.example)};
}

/// Runs of finite numbers of one sign, in order. A zero is alone in its run.
std::vector<Stretch> runs_of(const Range& range, const NumberLine& line) {
  const bool whole = range.size() <= most_to_check;
  const auto in_binade = static_cast<Ordinal>(line.info().min_normal());
  const Ordinal length = whole ? std::min<Ordinal>(1 << 20, in_binade) : sampled_length;
  const Ordinal top = line.finite().last;
  std::vector<Stretch> runs;
  for (const Stretch& stretch : range.stretches) {
    for (const Stretch side : {Stretch{~top, -2}, {-1, -1}, {0, 0}, {1, top}}) {
      const Stretch part{std::max(side.first, stretch.first), std::min(side.last, stretch.last)};
      if (part.first > part.last) continue;
      const UInt128 stride = std::max<UInt128>(length, whole ? 0 : part.width() / sampled_runs);
      for (UInt128 offset = 0; offset <= part.width(); offset += stride)
        runs.push_back({part.at(offset), part.at(std::min(part.width(), offset + (length - 1)))});
    }
  }
  return runs;
}

/// F is the format of the arguments and of the results.
template <Format F>
class ShapeChecker {
 public:
  ShapeChecker(const Trial& trial, const Range& range, const Outline& outline, const Shape& bounds,
               bool judges_nans)
      : trial_(trial),
        range_(range),
        outline_(outline),
        line_(FormatTraits<F>::id),
        parity_(outline.parity()),
        lowest_(key_of(FPBits<F>::from_bits(bounds.lowest))),
        highest_(key_of(FPBits<F>::from_bits(bounds.highest))),
        judges_nans_(judges_nans) {}

  /// For each mode, the counts of `Shape` in their order.
  [[nodiscard]] std::vector<ShapeCount> check(const Stretch& run) const {
    // The pair that reaches into the next run belongs to this one.
    const bool goes_on = range_.contains(run.last + 1) && (run.last > 0 || run.last < -2) &&
                         run.last < line_.finite().last;
    const Stretch called{run.first, run.last + (goes_on ? 1 : 0)};
    const int direction = outline_.direction(line_.exact(called.first), line_.exact(called.last));
    std::vector<ShapeCount> counts;
    for (const Mode mode : trial_.modes) {
      const std::vector<F> results = results_at(called, false, mode);
      const auto own = static_cast<std::size_t>(run.width()) + 1;
      counts.push_back(count_where(run, own, [&](std::size_t i) {
        const FPBits<F> result(results[i]);
        return !result.is_nan() && (key_of(result) < lowest_ || key_of(result) > highest_);
      }));
      if (judges_nans_) merge(counts.back(), spurious_nans(run, {results.data(), own}, mode));
      counts.push_back(
          count_where(run, direction != 0 ? results.size() - 1 : 0, [&](std::size_t i) {
            const FPBits<F> here(results[i]);
            const FPBits<F> next(results[i + 1]);
            return (direction > 0 ? key_of(next) < key_of(here) : key_of(next) > key_of(here)) &&
                   !here.is_nan() && !next.is_nan();
          }));
      // Rounding up or down does not keep a function odd.
      const bool directed = mode.rounding == Rounding::up || mode.rounding == Rounding::down;
      const bool symmetric = run.first > 0 && (parity_ > 0 || (parity_ < 0 && !directed));
      counts.push_back(symmetric ? count_asymmetries(run, results, mode) : ShapeCount{});
    }
    return counts;
  }

 private:
  using Key = std::conditional_t<(FormatTraits<F>::width > 64), Int128, std::int64_t>;

  /// It grows with the value, and is the same for both zeros.
  static Key key_of(FPBits<F> x) {
    return x.is_negative() ? -static_cast<Key>(x.magnitude()) : static_cast<Key>(x.magnitude());
  }

  [[nodiscard]] std::vector<F> results_at(const Stretch& run, bool negated, Mode mode) const {
    using Word = typename FPBits<F>::Word;
    std::vector<F> inputs(static_cast<std::size_t>(run.width()) + 1);
    std::vector<F> results(inputs.size());
    const auto first = static_cast<Word>(line_.encoding(negated ? ~run.first : run.first));
    const Word step = run.first < 0 ? ~Word{0} : 1;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      inputs[i] = FPBits<F>::from_bits(first + i * step).value();
    const std::size_t size = trial_.subject.batch_size();
    for (std::size_t i = 0; i < inputs.size(); i += size)
      trial_.subject.call({{&inputs[i]}, {&results[i]}, std::min(size, inputs.size() - i)}, mode);
    return results;
  }

  template <typename Predicate>
  [[nodiscard]] ShapeCount count_where(const Stretch& run, std::size_t count,
                                       const Predicate& breaks) const {
    ShapeCount found{count};
    for (std::size_t i = count; i-- > 0;) {
      if (!breaks(i)) continue;
      ++found.breaks;
      found.example = i;
    }
    if (found.breaks > 0) found.example = line_.encoding(run.at(found.example));
    return found;
  }

  /// The NaNs that stand for a value. Outside a function's domain every result is a NaN, so MPFR
  /// judges the others only if the run's first or last one is wrong.
  [[nodiscard]] ShapeCount spurious_nans(const Stretch& run, std::span<const F> results,
                                         Mode mode) const {
    const auto is_nan = [](F result) { return FPBits<F>(result).is_nan(); };
    const auto first = std::ranges::find_if(results, is_nan);
    if (first == results.end()) return {};
    const auto last = std::find_if(results.rbegin(), results.rend(), is_nan).base() - 1;
    const auto judge = judge_for(trial_.operation());
    const auto is_spurious = [&](std::size_t i) {
      return is_nan(results[i]) &&
             judge->verdict({line_.encoding(run.at(i))}, FPBits<F>(results[i]).bits(),
                            trial_.effective(mode))
                     .outcome == Outcome::spurious_nan;
    };
    if (!is_spurious(first - results.begin()) && !is_spurious(last - results.begin())) return {};
    const ShapeCount found = count_where(run, results.size(), is_spurious);
    return {0, found.breaks, found.example};
  }

  /// Over the numbers of `run` whose negatives are in the range too.
  [[nodiscard]] ShapeCount count_asymmetries(const Stretch& run, const std::vector<F>& results,
                                             Mode mode) const {
    ShapeCount all;
    for (const Stretch& other : range_.stretches) {
      const auto both = overlap(run, {~other.last, ~other.first});
      if (!both) continue;
      const F* own = &results[static_cast<std::size_t>(both->first - run.first)];
      const std::vector<F> mirrored = results_at(*both, true, mode);
      merge(all, count_where(*both, mirrored.size(), [&](std::size_t i) {
              const FPBits<F> a(own[i]);
              const FPBits<F> b(mirrored[i]);
              return a.is_nan() || b.is_nan() ? !a.same_result(b)
                                              : key_of(a) != parity_ * key_of(b);
            }));
    }
    return all;
  }

  const Trial& trial_;
  const Range& range_;
  const Outline& outline_;
  NumberLine line_;
  int parity_;
  Key lowest_;
  Key highest_;
  /// A sweep has judged them already.
  bool judges_nans_;
};

}  // namespace

void require_outline(const Operation& operation) {
  if (!operation.signature.is_plain() || !Outline::of(operation)) {
    throw Error(
        "--shape needs a smooth function, or an expression, of one argument and one format, "
        "and {} is not",
        operation.name());
  }
}

void check_shape(const AuditContext& context) {
  const Trial& trial = context.trial;
  const Operation& operation = trial.operation();
  const NumberLine line(operation.format);
  std::vector<Range> ranges = context.request.ranges;
  if (ranges.empty()) ranges.push_back({"all", {line.all()}});
  if (trial.excluded) ranges = without(ranges, *trial.excluded, line);
  ranges[0] = without_inner_nan(ranges[0], line);
  const std::optional<Outline> outline = Outline::of(operation);
  if (!outline) return;
  const auto [low, high] = outline->range(operation.argument_type());
  const Shape bounds{line.encoding(line.round_end(low, Rounding::down)),
                     line.encoding(line.round_end(high, Rounding::up))};

  const std::vector<Stretch> runs = runs_of(ranges[0], line);
  const bool searched = is_searched(operation, context.request);
  const auto results = visit_any_format(operation.format, [&]<Format F>(F) {
    const ShapeChecker<F> checker(trial, ranges[0], *outline, bounds, searched);
    return context.scheduler.run<ShapeCount>({
        .count = runs.size(),
        .key =
            [&](std::size_t i) {
              return fmt::format("shape {:x} {:x}", runs[i].first, runs[i].last);
            },
        .run = [&](std::size_t i, int) { return checker.check(runs[i]); },
        .on_progress = [&](double done) { context.progress.show(done); },
    });
  });

  for (std::size_t mode = 0; mode < trial.modes.size(); ++mode) {
    const auto row = std::ranges::find_if(context.audit.rows, [&](const Row& one) {
      return one.mode == trial.modes[mode] && one.method != Method::list;
    });
    if (row == context.audit.rows.end()) continue;
    Shape& shape = row->shape.emplace(bounds);
    for (const std::vector<ShapeCount>& counts : results) {
      row->partial = row->partial || counts.empty();
      if (counts.empty()) continue;
      merge(shape.range, counts[3 * mode]);
      merge(shape.monotonicity, counts[3 * mode + 1]);
      merge(shape.symmetry, counts[3 * mode + 2]);
    }
    // A NaN in place of a value is in no range. The audit has counted those of its own inputs.
    if (const auto& [count, first] = row->tally.of(Outcome::spurious_nan); count > 0) {
      merge(shape.range, {searched ? count : 0, count, first.input[0]});
      shape.range.checked = std::max(shape.range.checked, shape.range.breaks);
    }
  }
}

}  // namespace fpmath::inline audit
