#include "fpmath/utils/subject/worker/culprit.h"

#include <algorithm>

#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {

void name_culprit(const Signature& signature, Batch batch, Mode mode, std::string cause,
                  const BatchFunction& call) {
  // Many small calls cost less than one more hang.
  constexpr std::size_t most_parts = 8192;
  while (batch.count > 1) {
    const std::size_t step = (batch.count + most_parts - 1) / most_parts;
    Batch part{};
    try {
      // The first call may start a worker. The others may take a timeout, and 20 ms each.
      double seconds_left = hang_timeout();
      for (std::size_t i = 0; i < batch.count && seconds_left >= 0; i += step) {
        part = part_of(signature, batch, i, std::min(step, batch.count - i));
        const double seconds = seconds_of([&] { call(part); });
        if (i > 0) seconds_left += 0.02 - seconds;
      }
      cause += seconds_left >= 0
                   ? " in a batch from this input, but on none of its inputs alone"
                   : " in a batch from this input, whose calls are too slow to try one by one";
      break;
    } catch (const WorkerFailure& failure) {
      batch = part;
      cause = failure.what();
    }
  }
  throw SubjectFailure(cause, input_at(signature, batch, 0), mode);
}

}  // namespace fpmath::inline subject
