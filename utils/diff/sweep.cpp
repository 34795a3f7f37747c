#include <algorithm>

#include "fpmath/utils/audit/exclusion.h"
#include "fpmath/utils/audit/sweep/tile.h"
#include "fpmath/utils/diff/drivers.h"

namespace fpmath::diff {
namespace {

/// The combinations of the ranges' values, numbered with the first argument changing fastest.
class Grid {
 public:
  Grid(const Operation& operation, std::span<const Range> ranges) : ranges_(ranges) {
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      lines_.emplace_back(operation.argument_type(k));
      sizes_.push_back(static_cast<std::uint64_t>(ranges[k].size()));
      size_ *= sizes_.back();
    }
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Compares the `count` inputs from number `first` on, as runs of consecutive encodings.
  void compare_runs(std::uint64_t first, std::uint64_t count, PairRunner& runner,
                    Tallies& tallies) const {
    while (count > 0) {
      const Ordinal x = ranges_[0].at(first % sizes_[0]);
      const Ordinal end =
          std::ranges::lower_bound(ranges_[0].stretches, x, {}, &Stretch::last)->last;
      const Stretch rest{x, x < 0 ? std::min<Ordinal>(end, -1) : end};
      const auto length = static_cast<std::uint32_t>(std::min<UInt128>(count, rest.width() + 1));
      Input input = at(first % sizes_[0], first / sizes_[0]);
      // The encodings of negative numbers run against their order.
      input[0] = std::min(input[0], lines_[0].encoding(x + (length - 1)));
      runner.compare_run(input, length, tallies);
      first += length;
      count -= length;
    }
  }

  /// Compares them as lists. Each first argument starts at another combination of the others, so
  /// that no lane of a vector can get by with its neighbour's arguments.
  void compare_lists(std::uint64_t first, std::uint64_t count, PairRunner& runner,
                     Tallies& tallies) const {
    constexpr std::size_t list_size = 1 << 15;
    std::vector<Input> inputs;
    for (std::uint64_t i = first; i < first + count; ++i) {
      inputs.push_back(at(i % sizes_[0], i / sizes_[0] + i % sizes_[0]));
      if (inputs.size() < list_size && i + 1 < first + count) continue;
      runner.compare_list(inputs, tallies);
      inputs.clear();
    }
  }

 private:
  /// `combination` wraps around.
  [[nodiscard]] Input at(std::uint64_t first_argument, std::uint64_t combination) const {
    Input input{lines_[0].encoding(ranges_[0].at(first_argument))};
    for (std::size_t k = 1; k < sizes_.size(); combination /= sizes_[k++])
      input[k] = lines_[k].encoding(ranges_[k].at(combination % sizes_[k]));
    return input;
  }

  std::span<const Range> ranges_;
  std::vector<NumberLine> lines_;
  std::vector<std::uint64_t> sizes_;
  std::uint64_t size_ = 1;
};

}  // namespace

Tallies compare_by_sweep(DiffContext& context, std::vector<Range> ranges) {
  // A shorter run does not repay two requests to workers.
  constexpr double shortest_run = 1024;
  const Pair& pair = context.pair;
  const Operation& operation = pair.operation();
  const auto& excluded = pair.trials[0]->excluded;
  const bool cuts_range = excluded && has_pieces(operation);
  if (cuts_range) ranges = without(ranges, *excluded, NumberLine(operation.argument_type()));
  const bool in_lists = (excluded && !cuts_range) || ranges[0].size() < shortest_run ||
                        combinations_mixed(pair.trials[0]->subject) > 1 ||
                        combinations_mixed(pair.trials[1]->subject) > 1;

  const Grid grid(operation, ranges);
  constexpr std::uint64_t job_size = Piece::max_size;
  Tallies tallies(pair.modes().size());
  context.add_jobs((grid.size() + job_size - 1) / job_size,
                   [&](std::size_t job, PairRunner& runner, Tallies& own) {
                     const std::uint64_t first = job * job_size;
                     const std::uint64_t count = std::min(job_size, grid.size() - first);
                     if (in_lists) return grid.compare_lists(first, count, runner, own);
                     grid.compare_runs(first, count, runner, own);
                   },
                   tallies, true);
  return tallies;
}

}  // namespace fpmath::diff
