#include "fpmath/utils/audit/sweep/grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/audit/sweep/tile.h"

namespace fpmath::inline audit {
namespace {

/// The first argument's encodings, in order, in runs of at most `most` that keep to one binade.
std::vector<Tile> first_arguments(const NumberLine& line, const Range& range, Encoding most) {
  const Type type = line.type();
  const Encoding in_binade = (type.is_integer() ? Encoding{1} << 31 : line.info().min_normal()) - 1;
  std::vector<Tile> runs;
  for (const Stretch& stretch : range.stretches) {
    for (const Stretch side : {Stretch{stretch.first, std::min<Ordinal>(stretch.last, -1)},
                               Stretch{std::max<Ordinal>(stretch.first, 0), stretch.last}}) {
      if (side.first > side.last) continue;
      Encoding first = std::min(line.encoding(side.first), line.encoding(side.last));
      for (Encoding left = side.width() + 1; left > 0;) {
        const Encoding count = std::min({left, most, (first | in_binade) - first + 1});
        runs.push_back({first, static_cast<std::uint32_t>(count), 0, 0});
        first += count;
        left -= count;
      }
    }
  }
  std::ranges::sort(runs, {}, &Tile::first);
  return runs;
}

std::vector<Tile> cut_into_tiles(const Subject& subject, std::span<const Range> ranges) {
  const Operation& operation = subject.operation();
  const std::uint32_t size = has_quick_form(operation) ? 1 << 20 : 1 << 18;
  const auto combinations = static_cast<std::uint64_t>(size_of(ranges.subspan(1)));
  const std::uint64_t longest =
      size / std::min<std::uint64_t>(combinations_mixed(subject), combinations);
  std::vector<Tile> tiles;
  for (Tile tile : first_arguments(NumberLine(operation.argument_type()), ranges[0], longest)) {
    for (; tile.first_combination < combinations; tile.first_combination += tile.combinations) {
      tile.combinations = static_cast<std::uint32_t>(
          std::min<std::uint64_t>(size / tile.count, combinations - tile.first_combination));
      tiles.push_back(tile);
    }
  }
  return tiles;
}

}  // namespace

void audit_grid(const AuditContext& context) {
  const Trial& trial = context.trial;
  const std::vector<Range> ranges = ranges_or_all(trial.operation(), context.request.ranges);
  const std::vector<Tile> tiles = cut_into_tiles(trial.subject, ranges);
  const char* kind = combinations_mixed(trial.subject) > 1 ? "mixed tile" : "tile";
  const auto results = context.scheduler.run<Tally>({
      .count = tiles.size(),
      .key =
          [&](std::size_t i) {
            const Tile& tile = tiles[i];
            return fmt::format("{} {:x}/{} {}/{}", kind, tile.first, tile.count,
                               tile.first_combination, tile.combinations);
          },
      .run =
          [&](std::size_t i, int) {
            return sweep_tile(trial, ranges, tiles[i], context.request.oracle == Oracle::mpfr);
          },
      .on_progress = [&](double done) { context.progress.show(done); },
  });

  for (std::size_t mode = 0; mode < trial.modes.size(); ++mode) {
    std::vector<Subtotal> parts;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      if (results[i].empty()) continue;
      parts.push_back({tiles[i].first, tiles[i].first + tiles[i].count - 1, results[i][mode]});
      context.audit.exact_calls += results[i][mode].exact_calls;
    }
    Row row{name_of_row(ranges), describe(ranges, trial.operation()), Method::sweep,
            trial.modes[mode]};
    summarise(trial, parts, true, row);
    row.partial = std::ranges::any_of(results, &std::vector<Tally>::empty);
    context.audit.rows.push_back(std::move(row));
  }
}

}  // namespace fpmath::inline audit
