#include "fpmath/utils/audit/sweep/grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/audit/sweep/running_total.h"
#include "fpmath/utils/audit/sweep/tiling.h"
#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline audit {
namespace {

/// A short sweep keeps each tile's tally, in memory and in a checkpoint. A *long* one goes in
/// rounds of larger tiles, and after each round keeps only a `RunningTotal`.
class GridSweep {
 public:
  explicit GridSweep(const AuditContext& context)
      : context_(context),
        trial_(context.trial),
        ranges_(ranges_or_all(trial_.operation(), context.request.ranges)),
        device_(device_for_tiles(trial_, context.request)),
        tile_judge_(device_ == nullptr ? device_to_judge_tiles() : nullptr),
        is_long_(device_ != nullptr || size_of(ranges_) > most_to_sweep),
        tiling_(trial_.subject, ranges_, tile_size()) {}

  void run() {
    if (is_long_) return run_in_rounds();
    const std::vector<Tile> tiles = tiles_from(tiling_.front(), SIZE_MAX);
    const auto results = sweep(tiles, [&](double done) { context_.progress.show(done); });
    for (std::size_t mode = 0; mode < trial_.modes.size(); ++mode) {
      std::vector<Subtotal> parts;
      for (std::size_t i = 0; i < tiles.size(); ++i) {
        if (!results[i].empty())
          parts.push_back({tiles[i].first, tiles[i].last(), results[i][mode]});
      }
      add_row(mode, parts, parts.size() < tiles.size());
    }
  }

 private:
  /// Setting up a device takes as long as judging a short sweep on the host. A checkpoint with the
  /// host's tiles goes on with those.
  [[nodiscard]] const DeviceAuditor* device_to_judge_tiles() const {
    const DeviceAuditor* const device = trial_.subject.device_auditor();
    const AuditRequest& request = context_.request;
    const bool is_wanted = request.oracle == Oracle::certified && !request.is_judged_on_host() &&
                           size_of(ranges_) > 0x1p26 &&
                           context_.scheduler.recorded("tile ").empty();
    return is_wanted && device != nullptr && device->judges_tiles(trial_) ? device : nullptr;
  }

  /// A long sweep's tile takes some tenths of a second.
  [[nodiscard]] std::uint64_t tile_size() const {
    if (device_ != nullptr) return std::uint64_t{1} << 36;
    if (tile_judge_ != nullptr && !is_long_) return 1 << 23;
    return is_long_ ? 1 << 24 : has_quick_doubles(trial_.operation()) ? 1 << 20 : 1 << 18;
  }

  /// What the keys of all its jobs start with.
  [[nodiscard]] std::string kind() const {
    if (device_ != nullptr) return fmt::format("device{} tile ", device_->own_build());
    if (tile_judge_ != nullptr && !is_long_) return "large tile ";
    return fmt::format("{}{}tile ", is_long_ ? "long " : "",
                       combinations_mixed(trial_.subject) > 1 ? "mixed " : "");
  }

  [[nodiscard]] std::vector<Tile> tiles_from(std::optional<Tile> tile, std::size_t most) const {
    std::vector<Tile> tiles;
    for (; tile && tiles.size() < most; tile = tiling_.after(*tile)) tiles.push_back(*tile);
    return tiles;
  }

  [[nodiscard]] std::vector<Tally> sweep_one(const Tile& tile) const {
    if (device_ != nullptr) return device_->sweep_tile(trial_, ranges_, tile, context_.threads());
    if (tile_judge_ != nullptr) {
      if (auto tallies = tile_judge_->judge_tile(trial_, ranges_, tile)) return std::move(*tallies);
    }
    return sweep_tile(trial_, ranges_, tile, context_.request.oracle == Oracle::mpfr);
  }

  [[nodiscard]] std::vector<std::vector<Tally>> sweep(
      std::span<const Tile> tiles, const std::function<void(double)>& on_progress) const {
    return context_.scheduler.run<Tally>({
        .count = tiles.size(),
        .key =
            [&](std::size_t i) {
              const Tile& tile = tiles[i];
              return fmt::format("{}{:x}/{} {}/{}", kind(), tile.first, tile.count,
                                 tile.first_combination, tile.combinations);
            },
        .run = [&](std::size_t i, int) { return sweep_one(tiles[i]); },
        .one_at_a_time = device_ != nullptr,
        .on_progress = on_progress,
    });
  }

  /// The jobs that can run at one time, on all ranks.
  [[nodiscard]] int jobs_at_once() const {
    const Ranks* const ranks = context_.scheduler.workers().ranks;
    return (device_ != nullptr ? 1 : context_.threads()) * (ranks != nullptr ? ranks->size() : 1);
  }

  /// The time of an input on one thread or device, from trials that are spread over the ranges.
  [[nodiscard]] double seconds_for_each_input() const {
    constexpr int trials = 8;
    // A small tile's time on a device is mostly that of starting it.
    const std::uint64_t least_size = device_ != nullptr ? tile_size() >> 4 : 1 << 12;
    const double long_enough = device_ != nullptr ? 0.1 : 0.01;
    const NumberLine line(trial_.operation().argument_type());
    double sum = 0;
    for (int k = 0; k < trials; ++k) {
      const double share = (k + 0.5) / trials;
      const Encoding x =
          line.encoding(ranges_[0].at(static_cast<UInt128>(share * ranges_[0].size())));
      const auto combination =
          static_cast<std::uint64_t>(share * size_of(std::span(ranges_).subspan(1)));
      // The first tile may have to wait for a compiler.
      if (k == 0) (void)sweep_one(tiling_.at(x, combination, least_size));
      for (std::uint64_t size = least_size;; size *= 16) {
        const Tile tile = tiling_.at(x, combination, size);
        const double start = context_.progress.seconds();
        (void)sweep_one(tile);
        const double seconds = context_.progress.seconds() - start;
        if (seconds < long_enough && size < tile_size()) continue;
        sum += seconds / static_cast<double>(tile.inputs());
        break;
      }
    }
    return sum / trials;
  }

  void announce(double inputs) const {
    const double few = std::max(most_to_sweep, 64 * static_cast<double>(tile_size()));
    if (!context_.scheduler.workers().show_progress || inputs <= few) return;
    try {
      context_.progress.announce(inputs * seconds_for_each_input() / jobs_at_once());
    } catch (const SubjectFailure&) {
      // The sweep will come to that input too, and report it.
      return;
    }
  }

  void run_in_rounds() {
    Scheduler& scheduler = context_.scheduler;
    RunningTotal total(trial_.operation().argument_type(), trial_.modes.size());
    if (const std::vector<Words> items = scheduler.recorded_total(kind()); !items.empty())
      total.restore(items);
    double left = size_of(ranges_);
    for (const Subtotal& part : total.parts(0)) left -= static_cast<double>(part.tally.inputs());
    announce(left);

    const std::size_t round_length = std::size_t{64} * jobs_at_once();
    std::optional<Tile> next = tiling_.front();
    if (const std::optional<Tile>& latest = total.latest()) next = tiling_.after(*latest);
    bool is_partial = false;
    for (double done = 0; next && !is_partial;) {
      const std::vector<Tile> tiles = tiles_from(next, round_length);
      double inputs = 0;
      for (const Tile& tile : tiles) inputs += static_cast<double>(tile.inputs());
      const auto results = sweep(
          tiles, [&](double share) { context_.progress.show((done + share * inputs) / left); });
      for (std::size_t i = 0; i < tiles.size(); ++i) {
        if (!results[i].empty()) total.add(tiles[i], results[i]);
      }
      is_partial = std::ranges::any_of(results, &std::vector<Tally>::empty);
      if (!is_partial) scheduler.record_total(kind(), total.items());
      done += inputs;
      next = tiling_.after(tiles.back());
    }
    for (std::size_t mode = 0; mode < trial_.modes.size(); ++mode)
      add_row(mode, total.parts(mode), is_partial);
  }

  void add_row(std::size_t mode, std::span<const Subtotal> parts, bool is_partial) const {
    Row row{name_of_row(ranges_), describe(ranges_, trial_.operation()), Method::sweep,
            trial_.modes[mode]};
    summarise(trial_, parts, true, row);
    row.partial = is_partial;
    if (device_ != nullptr) row.swept_build = device_->own_build();
    context_.audit.exact_calls += row.tally.exact_calls;
    context_.audit.rows.push_back(std::move(row));
  }

  const AuditContext& context_;
  const Trial& trial_;
  std::vector<Range> ranges_;
  /// The one for `--sweep`, or else one that judges what it can of each tile.
  const DeviceAuditor* device_;
  const DeviceAuditor* tile_judge_;
  bool is_long_;
  Tiling tiling_;
};

}  // namespace

const DeviceAuditor* device_for_tiles(const Trial& trial, const AuditRequest& request) {
  const DeviceAuditor* const device = trial.subject.device_auditor();
  if (device == nullptr || !request.sweep || !device->sweeps_tiles(trial)) return nullptr;
  return request.oracle == Oracle::mpfr || request.is_judged_on_host() ? nullptr : device;
}

void check_sweep(const Trial& trial, const AuditRequest& request) {
  const Operation& operation = trial.operation();
  const DeviceAuditor* const device = trial.subject.device_auditor();
  if (device != nullptr && !device->own_build().empty() &&
      (device_for_tiles(trial, request) == nullptr || request.flags.judged || request.list_only)) {
    throw Error(
        "the GPU's build of '{}' serves only --sweep, for the results of a smooth function of "
        "floats or doubles with subnormals on; give the file alone to test the host's build",
        trial.subject.info().library);
  }
  if (!request.sweep) return;
  const std::vector<Range> ranges = ranges_or_all(operation, request.ranges);
  // A tally counts in 64 bits, and `size_of` may have been rounded down a few times.
  if (size_of(ranges) >= 0x1p64 * (1 - 0x1p-48)) {
    throw Error("a sweep has fewer than 2^64 inputs, and {} has {:.3g} here; narrow --range",
                operation.name(), size_of(ranges));
  }
  if (size_of(std::span(ranges).subspan(1)) > most_to_sweep) {
    throw Error("a sweep has at most 2^32 choices of the arguments after the first of {}",
                operation.name());
  }
}

void audit_grid(const AuditContext& context) { GridSweep(context).run(); }

}  // namespace fpmath::inline audit
