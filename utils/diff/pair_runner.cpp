#include "fpmath/utils/diff/pair_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace fpmath::diff {
namespace {

/// An array whose elements are compared as bytes.
struct RawColumn {
  const std::byte* start;
  std::size_t width;

  [[nodiscard]] const std::byte* at(std::size_t index) const { return start + index * width; }
};

RawColumn results_of(const Operation& operation, const Batch& batch) {
  return {static_cast<const std::byte*>(batch.results[operation.result_index()]),
          operation.result_type().bytes()};
}

RawColumn signals_of(const Batch& batch) {
  return {reinterpret_cast<const std::byte*>(batch.signals.entries), sizeof(Raised)};
}

/// How many of the first `count` elements are equal, up to the first that is not. Nearly all of a
/// diff's own time is this `memcmp`, which stops at the first difference.
std::size_t equal_elements(const std::byte* a, const std::byte* b, std::size_t width,
                           std::size_t count) {
  const std::size_t size = count * width;
  std::size_t at = 0;
  const auto skip = [&](std::size_t step) {
    while (at + step <= size && std::memcmp(a + at, b + at, step) == 0) at += step;
  };
  // Long strides repay their calls only where the start is equal.
  if (size > 64 && std::memcmp(a, b, 64) == 0) {
    skip(1 << 15);
    skip(512);
  }
  skip(8);
  while (at < size && a[at] == b[at]) ++at;
  return at >> std::countr_zero(width);
}

/// The first index from `index` on at which the columns differ, or `end`.
std::size_t next_difference(const Both<RawColumn>& columns, std::size_t index, std::size_t end) {
  return index +
         equal_elements(columns[0].at(index), columns[1].at(index), columns[0].width, end - index);
}

/// For how many elements from `index` on, up to `most`, every column stays the same. The reach
/// grows by steps, so that a column that is constant does not get read far past where another
/// changes.
std::size_t constant_length(std::span<const RawColumn> columns, std::size_t index,
                            std::size_t most) {
  std::size_t length = 1;
  while (length < most) {
    const std::size_t reach = std::min(16 * length, most - length);
    std::size_t more = reach;
    for (const RawColumn& column : columns) {
      more = equal_elements(column.at(index + length - 1), column.at(index + length), column.width,
                            more);
    }
    length += more;
    if (more < reach) break;
  }
  return length;
}

/// Whether all results of a piece are equal, where both columns leave out the same `repeats`.
bool are_all_equal(const Both<RawColumn>& columns, Piece piece, const Repeats& repeats) {
  std::size_t index = 0;
  for (const Piece repeat : repeats) {
    const std::size_t stored_end = repeat.first - piece.first + 1;
    if (next_difference(columns, index, stored_end) != stored_end) return false;
    index = stored_end - 1 + repeat.count;
  }
  return next_difference(columns, index, piece.count) == piece.count;
}

/// Stores the results that `repeats` leave out.
void write_out(const Repeats& repeats, Piece piece, void* results, std::size_t width) {
  for (const Piece repeat : repeats) {
    std::byte* const first =
        static_cast<std::byte*>(results) + (repeat.first - piece.first) * width;
    const std::size_t size = repeat.count * width;
    for (std::size_t done = width; done < size; done *= 2)
      std::memcpy(first + done, first, std::min(done, size - done));
  }
}

/// A vector's lanes share their flags, so each input gets a vector of its own.
void read_signals_by_vectors(const Subject& subject, const Batch& batch, Mode mode) {
  const Signature& signature = subject.operation().signature;
  const std::size_t lanes = subject.lanes();
  const std::size_t step = std::max<std::size_t>((1 << 16) / lanes, 1);
  Columns columns(signature);
  for (std::size_t first = 0; first < batch.count; first += step) {
    std::vector<Input> copies;
    for (std::size_t i = first; i < std::min(first + step, batch.count); ++i)
      copies.insert(copies.end(), lanes, input_at(signature, batch, i));
    columns.assign(copies);
    Batch vectors = columns.batch();
    vectors.signals = {batch.signals.entries + first, lanes, batch.signals.watched};
    subject.call(vectors, mode);
  }
}

}  // namespace

bool has_pieces(const Operation& operation) {
  std::size_t result_bytes = 0;
  for (const Type type : operation.signature.results()) result_bytes += type.bytes();
  return operation.arity() == 1 && operation.argument_type().width() <= 32 && result_bytes <= 8;
}

SubjectFailure failure_of(const Pair& pair, std::size_t side, const SubjectFailure& failure) {
  return {fmt::format("{} of {} ({}) {}", pair.operation().call(failure.input),
                      pair.trials[side]->subject.info().library, side_names[side], failure.what()),
          failure.input, failure.mode};
}

PairRunner::PairRunner(const Pair& pair, const WeighingRules& rules)
    : pair_(pair),
      operation_(pair.operation()),
      watched_flags_(rules.flags.watched()),
      weigher_(pair, rules) {
  for (const Type type : operation_.signature.arguments()) lines_.emplace_back(type);
}

Bounds PairRunner::bounds_of(const Input& first, std::uint64_t count) const {
  Bounds bounds{};
  for (std::size_t k = 0; k < lines_.size(); ++k)
    bounds[k].first = bounds[k].last = lines_[k].ordinal(first[k]);
  const Ordinal end = lines_[0].ordinal(first[0] + (count - 1));
  (end < bounds[0].first ? bounds[0].first : bounds[0].last) = end;
  return bounds;
}

void PairRunner::scan(const Both<Batch>& batches, const Input* run, Mode mode, const auto& take) {
  const std::size_t end = batches[0].count;
  const bool has_signals = batches[0].signals.entries != nullptr;
  const Both<RawColumn> results{results_of(operation_, batches[0]),
                                results_of(operation_, batches[1])};
  const Both<RawColumn> signals{signals_of(batches[0]), signals_of(batches[1])};
  const std::array columns{results[0], results[1], signals[0], signals[1]};
  const Type type = operation_.result_type();

  std::size_t next_result = next_difference(results, 0, end);
  std::size_t next_signal = has_signals ? next_difference(signals, 0, end) : end;
  for (std::size_t i = std::min(next_result, next_signal); i < end;
       i = std::min(next_result, next_signal)) {
    Change change{run != nullptr ? *run : input_at(operation_.signature, batches[0], i)};
    if (run != nullptr) change.input[0] += i;
    for (std::size_t side = 0; side < 2; ++side) {
      change.results[side] = type.load(results[side].start, i);
      if (has_signals) change.raised[side] = batches[side].signals.entries[i];
    }
    const auto [counts, alike] = weigher_.weigh(change, mode, batches, i, run != nullptr);
    const std::size_t count =
        constant_length(std::span(columns).first(has_signals ? 4 : 2), i,
                        std::min<std::uint64_t>(run != nullptr ? alike : 1, end - i));
    if (counts) take(change, count, bounds_of(change.input, count));
    i += count;
    if (next_result < i) next_result = next_difference(results, i, end);
    if (next_signal < i) next_signal = next_difference(signals, i, end);
  }
}

void PairRunner::compare_piece(Piece piece, Tallies& tallies) {
  Both<Repeats> repeats;
  Both<std::span<const Batch>> by_mode;
  for (std::size_t side = 0; side < 2; ++side) {
    try {
      by_mode[side] = callers_[side]->call(piece, &repeats[side]);
    } catch (const SubjectFailure& failure) {
      throw failure_of(pair_, side, failure);
    }
  }
  const bool same_repeats = std::ranges::equal(repeats[0], repeats[1], [](Piece a, Piece b) {
    return a.first == b.first && a.count == b.count;
  });
  const Input first{piece.first};
  for (std::size_t mode = 0; mode < tallies.size(); ++mode) {
    tallies[mode].inputs += piece.count;
    Both<Batch> batches{by_mode[0][mode], by_mode[1][mode]};
    if (same_repeats &&
        are_all_equal({results_of(operation_, batches[0]), results_of(operation_, batches[1])},
                      piece, repeats[0])) {
      continue;
    }
    for (std::size_t side = 0; side < 2; ++side) {
      batches[side].count = piece.count;
      write_out(repeats[side], piece, batches[side].results[operation_.result_index()],
                operation_.result_type().bytes());
    }
    scan(batches, &first, pair_.modes()[mode],
         [&](const auto&... found) { tallies[mode].add(found...); });
  }
}

void PairRunner::prepare(std::size_t count) {
  room_.resize(std::max(room_.size(), room_for(operation_.signature, count, 2)));
  const SignalColumn signals{.watched = watched_flags_};
  std::ranges::copy(lay_out(operation_.signature, room_, count, 2, signals), batches_.begin());
}

void PairRunner::call(std::size_t side, const Batch& batch, Mode mode) {
  const Subject& subject = pair_.trials[side]->subject;
  try {
    if (batch.signals.entries == nullptr || subject.lanes() == 1) return subject.call(batch, mode);
    subject.call({batch.arguments, batch.results, batch.count}, mode);
    read_signals_by_vectors(subject, batch, mode);
  } catch (const SubjectFailure& failure) {
    throw failure_of(pair_, side, failure);
  }
}

void PairRunner::compare_prepared(const Input* run, Tallies& tallies) {
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    const Mode mode = pair_.modes()[index];
    ChangeTally& tally = tallies[index];
    Both<Batch> batches = batches_;
    for (std::size_t side = 0; side < 2; ++side) {
      if (!pair_.compares_flags(mode)) batches[side].signals = {};
      call(side, batches[side], mode);
    }
    tally.inputs += batches[0].count;
    if (run != nullptr) {
      scan(batches, run, mode, [&](const auto&... found) { tally.add(found...); });
      continue;
    }
    // Intervals are finest if their differences come in order.
    std::vector<Found> all;
    scan(batches, run, mode, [&](const auto&... found) { all.push_back({found...}); });
    std::ranges::sort(all, {}, [](const Found& one) { return one.bounds[0].first; });
    for (const auto& [change, count, bounds] : all) tally.add(change, count, bounds);
  }
}

void PairRunner::compare_run(Input first, std::uint32_t count, Tallies& tallies) {
  const bool in_pieces = has_pieces(operation_) && !pair_.compares_flags();
  std::uint32_t step = 1 << 16;
  if (in_pieces) {
    for (std::size_t side = 0; side < 2; ++side) {
      if (!callers_[side]) callers_[side] = pair_.trials[side]->subject.piece_caller(pair_.modes());
    }
    step = std::min(callers_[0]->capacity(), callers_[1]->capacity());
  }
  while (count > 0) {
    const std::uint32_t length = std::min(step, count);
    if (in_pieces) {
      compare_piece({static_cast<std::uint32_t>(first[0]), length}, tallies);
    } else {
      prepare(length);
      for (std::size_t k = 0; k < lines_.size(); ++k) {
        const Type type = lines_[k].type();
        void* const column = const_cast<void*>(batches_[0].arguments[k]);
        for (std::uint32_t i = 0; i < length; ++i)
          type.store(first[k] + (k == 0 ? i : 0), column, i);
      }
      compare_prepared(&first, tallies);
    }
    first[0] += length;
    count -= length;
  }
}

void PairRunner::compare_list(std::span<const Input> inputs, Tallies& tallies) {
  std::vector<Input> kept;
  if (pair_.trials[0]->excluded) {
    kept = pair_.trials[0]->without_excluded({inputs.begin(), inputs.end()});
    inputs = kept;
  }
  if (inputs.empty()) return;
  prepare(inputs.size());
  for (std::size_t k = 0; k < lines_.size(); ++k) {
    const Type type = lines_[k].type();
    void* const column = const_cast<void*>(batches_[0].arguments[k]);
    for (std::size_t i = 0; i < inputs.size(); ++i) type.store(inputs[i][k], column, i);
  }
  compare_prepared(nullptr, tallies);
}

}  // namespace fpmath::diff
