#include "fpmath/utils/audit/sweep/tile.h"

#include <algorithm>
#include <numeric>

#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath::inline audit {
namespace {

/// Values below `bound` that differ much for neighbouring `i`, and have no short period.
std::uint64_t scattered(std::uint64_t i, std::uint64_t bound) {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  const std::uint64_t fraction = i * golden_ratio;
  return static_cast<std::uint64_t>(UInt128{fraction} * bound >> 64);
}

/// Cuts a tile into runs, and gathers those into batches.
class TileSweep {
 public:
  TileSweep(const Trial& trial, const Tile& tile, bool mpfr_only)
      : trial_(trial),
        tile_(tile),
        mixed_(std::min<std::uint64_t>(combinations_mixed(trial.subject), tile.combinations)),
        // So many calls repay the two switches of process.
        batch_size_(std::min<std::size_t>(
            std::max<std::size_t>(trial.subject.batch_size(), 1 << 16), tile.inputs())),
        is_checked_(!mpfr_only),
        calls_(trial),
        judge_(run_judge_for(trial, mpfr_only)),
        tallies_(trial.modes.size()) {
    calls_.reserve(batch_size_);
  }

  std::vector<Tally> run(std::span<const Range> ranges) && {
    const Combinations combinations(trial_.subject, ranges);
    // With few first arguments, the runs go along a later one.
    const int later = combinations.fastest();
    const bool goes_across = tile_.count < least_run(trial_.operation()) && later > 0 &&
                             mixed_ == 1 && ranges[later].size() > static_cast<double>(tile_.count);
    goes_across ? add_along_later(combinations) : add_along_first(combinations);
    judge_batch();
    self_check(trial_, tallies_, samples_);
    return std::move(tallies_);
  }

 private:
  void add_along_first(const Combinations& combinations) {
    const auto length = static_cast<std::uint32_t>(batch_size_ / mixed_);
    const auto count = static_cast<std::uint32_t>(tile_.count);
    for (std::uint32_t x = 0; x < count; x += length) {
      for (std::uint32_t row = 0; row < tile_.combinations; ++row) {
        Input first = combinations[tile_.first_combination + row];
        first[0] = tile_.first + x;
        add_unexcluded({first, std::min(length, count - x), 0, count - x});
      }
    }
  }

  void add_along_later(const Combinations& combinations) {
    for (std::uint64_t done = 0; done < tile_.combinations;) {
      const auto most = std::min<std::uint64_t>(batch_size_, tile_.combinations - done);
      Run run = combinations.run_from(tile_.first_combination + done, most);
      for (std::uint64_t x = 0; x < tile_.count; ++x) {
        run.first[0] = tile_.first + x;
        add_unexcluded(run);
      }
      done += run.count;
    }
  }

  /// Halves the run until the exclusion holds for all of it, or for none.
  void add_unexcluded(const Run& run) {
    std::optional<bool> is_excluded = false;
    if (trial_.excluded && run.count == 1) {
      is_excluded = trial_.excluded->others({&run.first, 1}).empty();
    } else if (trial_.excluded) {
      is_excluded = trial_.excluded->holds_between(
          run.first, run.first[run.argument] + run.count - 1, run.argument);
    }
    if (is_excluded) return *is_excluded ? void() : add(run);
    const std::uint32_t half = run.count / 2;
    add_unexcluded({run.first, half, 0, run.ahead, run.argument});
    add_unexcluded({run.at(half), run.count - half, 0, run.ahead - half, run.argument});
  }

  void add(Run run) {
    if (filled_ + run.count > batch_size_) judge_batch();
    run.place = filled_;
    for (int k = 0; k < trial_.operation().arity(); ++k)
      calls_.fill(k, run.place, run.count, run.first[k], k == run.argument ? 1 : 0);
    filled_ += run.count;
    runs_.push_back(run);
  }

  void judge_batch() {
    if (filled_ == 0) return;
    if (mixed_ > 1) calls_.make_shuffled(filled_);
    for (std::size_t mode = 0; mixed_ == 1 && mode < tallies_.size(); ++mode)
      calls_.make(filled_, mode);
    for (const Run& run : runs_) judge_->add(run, calls_, tallies_);
    if (is_checked_) keep_sample();
    runs_.clear();
    filled_ = 0;
  }

  /// Each batch so far is as likely to have given the sample.
  void keep_sample() {
    const auto seed =
        static_cast<std::uint64_t>(tile_.first + (tile_.first_combination << 32)) + ++batches_;
    if (SelfCheck::sampled(seed, batches_) != 0) return;
    const std::size_t place = SelfCheck::sampled(~seed, filled_);
    const Run& run = *std::prev(std::ranges::upper_bound(runs_, place, {}, &Run::place));
    samples_.clear();
    for (std::size_t mode = 0; mode < tallies_.size(); ++mode)
      samples_.push_back({run.at(place - run.place), calls_.result(mode, place)});
  }

  const Trial& trial_;
  const Tile& tile_;
  /// The combinations that share a batch, at least.
  std::uint32_t mixed_;
  std::size_t batch_size_;
  bool is_checked_;
  Calls calls_;
  std::unique_ptr<RunJudge> judge_;
  std::vector<Tally> tallies_;
  /// The batch in hand.
  std::vector<Run> runs_;
  std::size_t filled_ = 0;
  /// For the self-check: the batches so far, and one call's case in each mode.
  std::uint64_t batches_ = 0;
  std::vector<Case> samples_;
};

}  // namespace

Combinations::Combinations(const Subject& subject, std::span<const Range> ranges)
    : operation_(subject.operation()),
      ranges_(ranges),
      count_(static_cast<std::uint64_t>(size_of(ranges.subspan(1)))) {
  for (std::size_t k = 1; k < ranges.size(); ++k) {
    if (ranges[k].size() > 1) fastest_ = static_cast<int>(k);
  }
  if (combinations_mixed(subject) == 1) return;
  step_ = scattered(1, count_);
  while (std::gcd(step_, count_) != 1) ++step_;
}

Input Combinations::operator[](std::uint64_t number) const {
  std::uint64_t index = number * step_ % count_;
  Input input{};
  for (std::size_t k = ranges_.size(); k-- > 1;) {
    const auto size = static_cast<std::uint64_t>(ranges_[k].size());
    input[k] = NumberLine(operation_.argument_type(k)).encoding(ranges_[k].at(index % size));
    index /= size;
  }
  return input;
}

Run Combinations::run_from(std::uint64_t number, std::uint32_t most) const {
  FPMATH_ASSERT(step_ == 1 && fastest_ > 0);
  const NumberLine line(operation_.argument_type(fastest_));
  Input input = (*this)[number];
  const Ordinal x = line.ordinal(input[fastest_]);
  const auto stretch = std::ranges::lower_bound(ranges_[fastest_].stretches, x, {}, &Stretch::last);
  // Integers have no binades, but their encodings jump at 0.
  const Ordinal in_binade =
      line.type().is_integer() ? INT32_MAX : static_cast<Ordinal>(line.info().min_normal() - 1);
  const Ordinal last = std::min({stretch->last, x | in_binade, x + most - 1});
  input[fastest_] = std::min(input[fastest_], line.encoding(last));
  const auto count = static_cast<std::uint32_t>(last - x + 1);
  return {input, count, 0, count, fastest_};
}

std::uint32_t combinations_mixed(const Subject& subject) {
  return subject.lanes() > 1 && subject.operation().arity() > 1 ? 16 : 1;
}

std::vector<Tally> sweep_tile(const Trial& trial, std::span<const Range> ranges, const Tile& tile,
                              bool mpfr_only) {
  return TileSweep(trial, tile, mpfr_only).run(ranges);
}

}  // namespace fpmath::inline audit
