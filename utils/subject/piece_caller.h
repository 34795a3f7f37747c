// Calls a subject on consecutive encodings. The inputs are made, and the results left, where the
// subject runs, so that a sweep copies nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/proof/piece.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// Parts of a piece, in order, in each of which every mode gives one result throughout. Only the
/// first is stored, so most of a sweep never leaves the cache of the processor that computed it.
using Repeats = std::vector<Piece>;

/// The run and the flags of a column of signals, if one is wanted. Its entries mean nothing.
using WantedSignals = std::optional<SignalColumn>;

/// One thread's means of calling a subject that has one argument of at most 32 bits.
class PieceCaller {
 public:
  PieceCaller() = default;
  virtual ~PieceCaller() = default;
  PieceCaller(const PieceCaller&) = delete;
  PieceCaller& operator=(const PieceCaller&) = delete;

  /// The most inputs that `call` takes.
  [[nodiscard]] virtual std::uint32_t capacity() const = 0;
  /// A batch for each mode, whose results hold until the next call; its arguments mean
  /// nothing. The columns are aligned to 64 bytes, and have room after them. Throws
  /// `SubjectFailure`. If `repeats` is given, and empty, it may be filled; then only the
  /// operation's own result is there.
  [[nodiscard]] virtual std::span<const Batch> call(Piece piece, Repeats* repeats = nullptr) = 0;
};

/// The bytes that `lay_out` takes.
[[nodiscard]] std::size_t room_for(const Signature& signature, std::size_t count,
                                   std::size_t modes);

/// For each mode, a batch of `count` calls in `room`. They share their arguments.
[[nodiscard]] std::vector<Batch> lay_out(const Signature& signature, std::span<std::byte> room,
                                         std::size_t count, std::size_t modes,
                                         WantedSignals signals = {});

/// The most calls up to `most`, but at least one run, that keep the batch's runs of signals whole.
[[nodiscard]] std::size_t whole_runs(const Batch& batch, std::size_t most);

/// Makes the piece's encodings the first argument of `batch`.
void fill_encodings(const Signature& signature, const Batch& batch, Piece piece);

/// Fills the results of `batches`, which `lay_out` gave for `modes`.
void call_on_piece(const Subject& subject, Piece piece, std::span<const Mode> modes,
                   std::span<const Batch> batches, Repeats* repeats = nullptr);

}  // namespace fpmath::inline subject
