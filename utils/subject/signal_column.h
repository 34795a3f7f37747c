#pragma once

#include "fpmath/utils/subject/batch.h"

namespace fpmath::inline subject {

/// The kernel of a plain `float(float)`. Its sweeps are the longest, so `call_with_signals` reads
/// the flags of its calls in a loop of their own.
struct FloatCalls {
  void operator()(const Batch& batch) const {
    const auto* x = static_cast<const float*>(batch.arguments[0]);
    auto* results = static_cast<float*>(batch.results[0]);
    auto* const call = function;
    for (std::size_t i = 0, count = batch.count; i < count; ++i) results[i] = call(x[i]);
  }

  float (*function)(float);
};

/// A call that clears a flag or errno hides what earlier calls of its run signalled. With this bit
/// among `SignalColumn::watched`, a run that seems silent is repeated with every signal set, and
/// its entry gets the bit if one is gone then.
inline constexpr std::uint8_t cleared_signals = 0x40;
static_assert(((FE_ALL_EXCEPT | Raised::changed_modes) & cleared_signals) == 0);

/// Computes the batch on this thread, and fills its column of signals if it has one.
void call_with_signals(const BatchFunction& kernel, const Signature& signature, const Batch& batch);

}  // namespace fpmath::inline subject
