#include "fpmath/gpu/audit/device_tiles.h"

#include <algorithm>

#include "fpmath/utils/oracle/functions/quick_doubles.h"
#include "fpmath/utils/oracle/functions/quick_values.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath {
namespace {

/// A shorter row would leave most of a device idle.
constexpr std::uint64_t least_row_on_device = 1 << 16;

bool is_checked_exactly(const Operation& operation) {
  const Type result = operation.result_type();
  return has_quick_doubles(operation) && operation.function->quick <= Quick::last_exact &&
         !operation.is_judged_by_distance() &&
         (result == operation.type ||
          (result.is_integer() && !result.is_unsigned() && result.width() >= 32));
}

/// Nothing unless every result is plainly right.
std::optional<std::vector<Tally>> check_exactly(const TileDevice& device, const Trial& trial,
                                                const TileArguments& arguments) {
  const Operation& operation = trial.operation();
  const Type result = operation.result_type();
  const auto lowest = static_cast<std::uint32_t>(std::ranges::min_element(arguments.seconds) -
                                                 arguments.seconds.begin());
  const auto sample = static_cast<std::uint32_t>(
      SelfCheck::sampled(arguments.first ^ arguments.seconds.front(), arguments.count()));
  ExactCheck check{.form = operation.function->quick,
                   .setting = {},
                   .format = operation.format,
                   .integer_bytes = result.is_integer() ? static_cast<int>(result.bytes()) : 0,
                   .match = operation.function->match,
                   .any_nan = !operation.function->nan_result,
                   .kept = {lowest * arguments.row, sample}};
  std::vector<Tally> tallies(trial.modes.size());
  std::vector<Case> samples;
  std::unique_lock lock(device.mutex);
  DeviceColumns& columns = *device.columns;
  columns.fill(arguments);
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
    device.start(trial.modes[mode], columns.x(), columns.y(), columns.results(), arguments.count());
    check.setting = quick_setting(operation, trial.modes[mode].rounding);
    const ExactFindings found = columns.check(check, arguments.count());
    if (found.has_doubts != 0) return std::nullopt;
    const auto kept = [&](std::size_t k) {
      const std::uint32_t i = check.kept.at(k);
      return Case{{arguments.first + i % arguments.row, arguments.seconds[i / arguments.row]},
                  found.results.at(k)};
    };
    tallies[mode].add(kept(0), {}, arguments.count());
    samples.push_back(kept(1));
  }
  lock.unlock();
  self_check(trial, tallies, samples);
  return tallies;
}

std::optional<std::vector<Tally>> judge_by_blocks(const TileDevice& device, const Trial& trial,
                                                  const TileArguments& arguments) {
  const Operation& operation = trial.operation();
  const Input others{0, arguments.seconds.front()};
  // The device would not read a subnormal second argument as zero.
  if (arguments.seconds.size() > 1 || arguments.row < least_row_on_device ||
      operation.argument_type(1).flushed(others[1]) != others[1])
    return std::nullopt;
  constexpr std::uint32_t binade = FPBits<float>::min_normal().bits();
  const std::uint32_t start = arguments.first / binade * binade;
  const EnclosureTable table(certify_piece(operation, {start, others[1]}, binade, trial.modes));
  // The host's threads share out what only MPFR can judge.
  std::uint64_t for_mpfr = 0;
  for (const Block& block : table.blocks())
    for_mpfr += block.kind == Block::Kind::mpfr ? block.count : 0;
  if (for_mpfr >= least_row_on_device / 16) return std::nullopt;
  std::vector<Piece> pieces;
  for (std::uint32_t done = 0; done < arguments.row; done += Piece::max_size)
    pieces.push_back({arguments.first + done, std::min(Piece::max_size, arguments.row - done)});

  SweepDevice sweep = device.for_blocks;
  sweep.start = [&](std::size_t mode, Piece inputs, float* results) {
    DeviceColumns& columns = *device.columns;
    columns.fill({arguments.bytes, inputs.first, inputs.count, arguments.seconds});
    device.start(trial.modes[mode], columns.x(), columns.y(), results, inputs.count);
  };
  const std::unique_ptr<Sweeper> sweeper =
      device_sweeper(std::move(sweep), trial, table, 1, others);
  const std::vector<Tally> of_pieces = [&] {
    const std::scoped_lock lock(device.mutex);
    return sweeper->sweep(pieces);
  }();
  std::vector<Tally> tallies(trial.modes.size());
  for (std::size_t i = 0; i < of_pieces.size(); ++i) {
    // Only the host ranks the wrong results that are far beyond overflow.
    if (of_pieces[i].unranked > 0) return std::nullopt;
    tallies[i % tallies.size()].merge(of_pieces[i]);
  }
  return tallies;
}

}  // namespace

bool can_judge_tiles(const Trial& trial) {
  const Operation& operation = trial.operation();
  const auto is_own = [&](Type type) { return type == operation.type; };
  const int width = operation.type.is_integer() ? 0 : operation.type.width();
  if (trial.excluded || operation.arity() > 2 || (width != 16 && width != 32) ||
      !std::ranges::all_of(operation.signature.arguments(), is_own))
    return false;
  return is_checked_exactly(operation) ||
         (width == 32 && operation.arity() == 2 && is_own(operation.result_type()) &&
          can_certify_pieces(operation) && !operation.function->reads_rounding);
}

TileDevice tile_device(GpuPlatform platform, std::mutex& mutex) {
  // A queue this short cuts a tile into enough tasks to fill a device.
  constexpr std::size_t queue_size = 1 << 14;
  return {{},
          on_gpu<std::unique_ptr<DeviceColumns>>(platform,
                                                 [](auto p) { return make_device_columns<p()>(); }),
          sweep_device(platform, queue_size, DeviceColumns::most_calls / Piece::max_size),
          mutex};
}

std::optional<std::vector<Tally>> judge_tile_on(const TileDevice& device, const Trial& trial,
                                                std::span<const Range> ranges, const Tile& tile) {
  FPMATH_ASSERT(can_judge_tiles(trial) && tile.inputs() <= DeviceColumns::most_calls);
  if (tile.combinations > least_row_on_device) return std::nullopt;
  const Combinations combinations(trial.subject, ranges);
  std::vector<std::uint32_t> seconds(tile.combinations);
  for (std::size_t i = 0; i < seconds.size(); ++i)
    seconds[i] = static_cast<std::uint32_t>(combinations[tile.first_combination + i][1]);
  const TileArguments arguments{trial.operation().type.bytes(),
                                static_cast<std::uint32_t>(tile.first),
                                static_cast<std::uint32_t>(tile.count), seconds};
  return is_checked_exactly(trial.operation()) ? check_exactly(device, trial, arguments)
                                               : judge_by_blocks(device, trial, arguments);
}

}  // namespace fpmath
