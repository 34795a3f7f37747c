#include "fpmath/utils/subject/piece_caller.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "fpmath/utils/subject/subject.h"
#include "fpmath/utils/subject/worker/heartbeat.h"

#if defined(__x86_64__)
#define FPMATH_WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define FPMATH_WIDEST_VECTORS
#endif

namespace fpmath::inline subject {
namespace {

constexpr std::size_t cache_line = 64;

/// The padding keeps columns from sharing cache sets, and gives SIMD stores room.
std::size_t column_bytes(std::size_t element, std::size_t count) {
  return (count * element / cache_line + 7) * cache_line;
}

FPMATH_WIDEST_VECTORS void fill_words(std::uint32_t* words, std::uint32_t first,
                                      std::uint32_t count) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) words[i] = first++;
}

FPMATH_WIDEST_VECTORS bool are_equal(const std::uint32_t* words, std::size_t count) {
  const std::uint32_t first = words[0];
  if (words[count - 1] != first) return false;
  std::uint32_t changes = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) changes |= words[i] ^ first;
  return changes == 0;
}

/// Finds a piece's `Repeats`. While one lasts, each part is computed in the place of its first.
class RepeatFinder {
 public:
  RepeatFinder(const Operation& operation, std::span<const Batch> batches, std::uint32_t first,
               Repeats& repeats)
      : type_(operation.result_type()), first_(first), repeats_(repeats) {
    for (const Batch& batch : batches)
      columns_.push_back({static_cast<std::byte*>(batch.results[operation.result_index()])});
  }

  /// Where to compute the part that belongs at `index`.
  [[nodiscard]] std::uint32_t place_for(std::uint32_t index) const {
    return lasts_ ? repeats_.back().first - first_ : index;
  }

  /// After that has been done.
  void take(std::uint32_t index, std::uint32_t count) {
    const std::uint32_t place = place_for(index);
    const std::size_t bytes = type_.bytes();
    const bool uniform = std::ranges::all_of(columns_, [&](const Column& column) {
      const std::byte* part = column.results + place * bytes;
      if (bytes == sizeof(std::uint32_t))
        return are_equal(reinterpret_cast<const std::uint32_t*>(part), count);
      return std::memcmp(part, part + bytes, (count - 1) * bytes) == 0;
    });
    if (lasts_ && uniform && std::ranges::all_of(columns_, [&](const Column& column) {
          return type_.load(column.results, place) == column.repeated;
        })) {
      repeats_.back().count += count;
      return;
    }
    for (Column& column : columns_) {
      if (lasts_) {
        std::memcpy(column.results + index * bytes, column.results + place * bytes, count * bytes);
        type_.store(column.repeated, column.results, place);
      }
      column.repeated = type_.load(column.results, index);
    }
    lasts_ = uniform;
    if (uniform) repeats_.push_back({first_ + index, count});
  }

 private:
  struct Column {
    std::byte* results;
    Encoding repeated = 0;
  };

  Type type_;
  std::uint32_t first_;
  Repeats& repeats_;
  std::vector<Column> columns_;
  bool lasts_ = false;
};

class LocalPieceCaller final : public PieceCaller {
 public:
  LocalPieceCaller(const Subject& subject, std::span<const Mode> modes)
      : subject_(subject),
        modes_(modes.begin(), modes.end()),
        room_(room_for(subject.operation().signature, capacity(), modes.size())),
        batches_(lay_out(subject.operation().signature, room_, capacity(), modes.size())) {}

  [[nodiscard]] std::uint32_t capacity() const override { return subject_.batch_size(); }

  [[nodiscard]] std::span<const Batch> call(Piece piece, Repeats*) override {
    call_on_piece(subject_, piece, modes_, batches_);
    return batches_;
  }

 private:
  const Subject& subject_;
  std::vector<Mode> modes_;
  std::vector<std::byte> room_;
  std::vector<Batch> batches_;
};

}  // namespace

std::size_t room_for(const Signature& signature, std::size_t count, std::size_t modes) {
  std::size_t bytes = cache_line + modes * column_bytes(sizeof(Raised), count);
  for (const Type type : signature.arguments()) bytes += column_bytes(type.bytes(), count);
  for (const Type type : signature.results()) bytes += modes * column_bytes(type.bytes(), count);
  return bytes;
}

std::vector<Batch> lay_out(const Signature& signature, std::span<std::byte> room, std::size_t count,
                           std::size_t modes, WantedSignals signals) {
  void* start = room.data();
  std::size_t size = room.size();
  auto* next = static_cast<std::byte*>(std::align(cache_line, 1, start, size));
  const auto take = [&](std::size_t element) {
    return std::exchange(next, next + column_bytes(element, count));
  };
  const auto column = [&](Type type) { return take(type.bytes()); };

  Batch shared{{}, {}, count};
  std::ranges::transform(signature.arguments(), shared.arguments.begin(), column);
  std::vector<Batch> batches(modes, shared);
  for (Batch& batch : batches) {
    std::ranges::transform(signature.results(), batch.results.begin(), column);
    if (!signals) continue;
    batch.signals = *signals;
    batch.signals.entries = reinterpret_cast<Raised*>(take(sizeof(Raised)));
  }
  return batches;
}

std::size_t whole_runs(const Batch& batch, std::size_t most) {
  return std::max<std::size_t>(most / batch.signals.run, 1) * batch.signals.run;
}

void fill_encodings(const Signature& signature, const Batch& batch, Piece piece) {
  void* const column = const_cast<void*>(batch.arguments[0]);
  const Type type = signature.arguments()[0];
  if (type.bytes() == sizeof(std::uint32_t)) {
    return fill_words(static_cast<std::uint32_t*>(column), piece.first, piece.count);
  }
  for (std::uint32_t i = 0; i < piece.count; ++i) type.store(piece.first + i, column, i);
}

void call_on_piece(const Subject& subject, Piece piece, std::span<const Mode> modes,
                   std::span<const Batch> batches, Repeats* repeats) {
  std::optional<RepeatFinder> finder;
  if (repeats != nullptr) finder.emplace(subject.operation(), batches, piece.first, *repeats);
  const Signature& signature = subject.operation().signature;
  const std::uint32_t step = whole_runs(batches.front(), subject.batch_size());
  for (std::uint32_t done = 0; done < piece.count; done += step) {
    const std::uint32_t count = std::min(step, piece.count - done);
    // Each part's inputs take the same place, which stays in the cache.
    fill_encodings(signature, batches.front(), {piece.first + done, count});
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      Batch part = batches[mode];
      part.count = piece.count;
      part = part_of(signature, part, finder ? finder->place_for(done) : done, count);
      part.arguments = batches.front().arguments;
      beat(done, mode);
      subject.call(part, modes[mode]);
    }
    if (finder) finder->take(done, count);
  }
}

std::unique_ptr<PieceCaller> Subject::piece_caller(std::span<const Mode> modes) const {
  return std::make_unique<LocalPieceCaller>(*this, modes);
}

}  // namespace fpmath::inline subject
