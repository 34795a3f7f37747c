#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fpmath/utils/audit/trial.h"

namespace fpmath::inline audit {

/// A batch of calls that is made in each of a trial's modes: one set of arguments, and a set of
/// results for each mode. Every column has room after it, for vectors that read past its end.
class Calls {
 public:
  /// `trial` outlives this.
  explicit Calls(const Trial& trial);
  ~Calls();
  Calls(const Calls&) = delete;
  Calls& operator=(const Calls&) = delete;

  /// Makes room for `count` calls, and forgets those before.
  void reserve(std::size_t count);
  [[nodiscard]] void* argument(int k) { return const_cast<void*>(batches_.front().arguments[k]); }
  /// Sets argument k of `count` calls from number `place` on, to `first` and then in steps.
  void fill(int k, std::size_t place, std::size_t count, Encoding first, unsigned step = 0);

  /// Makes the first `count` calls in the trial's mode number `mode`.
  void make(std::size_t count, std::size_t mode);
  /// Makes them in every mode, in an order that puts distant calls side by side.
  void make_shuffled(std::size_t count);

  /// The column of the operation's own result.
  [[nodiscard]] const void* results(std::size_t mode) const {
    return batches_[mode].results[trial_.operation().result_index()];
  }
  [[nodiscard]] Encoding result(std::size_t mode, std::size_t place) const {
    return trial_.operation().result_type().load(results(mode), place);
  }

 private:
  const Trial& trial_;
  std::vector<std::byte> room_;
  std::size_t capacity_ = 0;
  /// One for each mode.
  std::vector<Batch> batches_;
  Columns shuffled_;
};

}  // namespace fpmath::inline audit
