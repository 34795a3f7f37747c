// Calls two subjects on the same inputs, and finds the results whose bits differ.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fpmath/utils/diff/weigher.h"
#include "fpmath/utils/subject/piece_caller.h"

namespace fpmath::diff {

/// One for each mode.
using Tallies = std::vector<ChangeTally>;

/// Whether a `PieceCaller` serves the operation.
[[nodiscard]] bool has_pieces(const Operation& operation);

/// `failure` with a text that names the call, and the subject on that side.
[[nodiscard]] SubjectFailure failure_of(const Pair& pair, std::size_t side,
                                        const SubjectFailure& failure);

/// One thread's means of comparing. Its methods throw such a `SubjectFailure`.
class PairRunner {
 public:
  /// Both outlive this.
  PairRunner(const Pair& pair, const WeighingRules& rules);

  /// `count` inputs whose first arguments are consecutive encodings of one sign, from `first` on.
  void compare_run(Input first, std::uint32_t count, Tallies& tallies);
  /// Those of `inputs` that are not excluded.
  void compare_list(std::span<const Input> inputs, Tallies& tallies);

 private:
  struct Found {
    Change change;
    std::uint64_t count;
    Bounds bounds;
  };

  void compare_piece(Piece piece, Tallies& tallies);
  /// Makes `batches_` two batches of `count` calls that share their arguments.
  void prepare(std::size_t count);
  /// Makes those calls in each mode. `run` is their first input, if they are a run.
  void compare_prepared(const Input* run, Tallies& tallies);
  void call(std::size_t side, const Batch& batch, Mode mode);
  /// Gives `take` each difference between the batches, in their order.
  void scan(const Both<Batch>& batches, const Input* run, Mode mode, const auto& take);
  [[nodiscard]] Bounds bounds_of(const Input& first, std::uint64_t count) const;

  const Pair& pair_;
  const Operation& operation_;
  int watched_flags_;
  Weigher weigher_;
  std::vector<NumberLine> lines_;
  Both<std::unique_ptr<PieceCaller>> callers_;
  std::vector<std::byte> room_;
  Both<Batch> batches_{};
};

}  // namespace fpmath::diff
