// Many calls at once: a column for each argument and for each result.
#pragma once

#include <array>
#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "fpmath/utils/oracle/types/signature.h"

namespace fpmath::inline subject {

/// What a run of calls left behind, having begun with no flag and an errno of 0.
struct Raised {
  /// A call left another rounding mode, denormal mode or trap behind.
  static constexpr std::uint8_t changed_modes = 0x80;
  static_assert((FE_ALL_EXCEPT & changed_modes) == 0);

  /// FE_ flags, and `changed_modes`.
  std::uint8_t flags = 0;
  /// 255 stands for every errno that does not fit.
  std::uint8_t error_number = 0;

  bool operator==(const Raised&) const = default;
};

/// An optional column of a batch, with an entry for each run of calls. Flags are sticky, so a long
/// run costs next to nothing, and shows that none of its calls raised a flag.
struct SignalColumn {
  Raised* entries = nullptr;
  /// The calls in a run: a multiple of the subject's lanes. The last run may be shorter.
  std::size_t run = 1;
  /// The flags to record. Leaving out inexact saves clearing it after nearly every call.
  int watched = FE_ALL_EXCEPT;

  [[nodiscard]] std::size_t entries_for(std::size_t calls) const { return (calls + run - 1) / run; }
};

/// Arrays of `count` numbers, of the types that a signature lists. Those past its last are null.
struct Batch {
  std::array<const void*, max_arguments> arguments;
  std::array<void*, max_results> results;
  std::size_t count;
  /// Filled by `Subject::call` if the subject `has_signals`. A `BatchFunction` ignores it.
  SignalColumn signals{};
};

/// Computes a batch in the calling thread's mode.
using BatchFunction = std::function<void(const Batch&)>;

/// The `count` calls from number `first` on. They keep the column of signals if they are whole
/// runs.
[[nodiscard]] Batch part_of(const Signature& signature, Batch batch, std::size_t first,
                            std::size_t count);

[[nodiscard]] Input input_at(const Signature& signature, const Batch& batch, std::size_t index);
[[nodiscard]] Output output_at(const Signature& signature, const Batch& batch, std::size_t index);

/// Owns the arrays of a batch.
class Columns {
 public:
  /// `signature` outlives this.
  explicit Columns(const Signature& signature) : signature_(&signature) {}
  Columns(const Signature& signature, std::span<const Input> inputs) : signature_(&signature) {
    assign(inputs);
  }
  Columns(Columns&&) = default;
  Columns& operator=(Columns&&) = default;

  /// Makes room for `count` calls, whose arguments are then set through `argument`.
  void resize(std::size_t count);
  [[nodiscard]] void* argument(std::size_t k) { return const_cast<void*>(batch_.arguments[k]); }
  /// Makes this the batch of these calls.
  void assign(std::span<const Input> inputs);

  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] Encoding result(int output, std::size_t index) const {
    return signature_->results()[output].load(batch_.results[output], index);
  }

 private:
  const Signature* signature_;
  std::vector<UInt128> storage_;
  Batch batch_{};
};

}  // namespace fpmath::inline subject
