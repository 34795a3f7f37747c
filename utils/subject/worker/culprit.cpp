#include "fpmath/utils/subject/worker/culprit.h"

#include <algorithm>

#include "fpmath/utils/subject/worker/worker.h"

namespace fpmath::inline subject {

void name_culprit(const Signature& signature, Batch batch, Mode mode, std::string cause,
                  const BatchFunction& call) {
  // Many small calls cost less than one more hang.
  constexpr std::size_t most_parts = 8192;
  while (batch.count > 1) {
    const std::size_t step = (batch.count + most_parts - 1) / most_parts;
    Batch part{};
    try {
      for (std::size_t i = 0; i < batch.count; i += step) {
        part = part_of(signature, batch, i, std::min(step, batch.count - i));
        call(part);
      }
      cause += " in a batch from this input, but on none of its inputs alone";
      break;
    } catch (const WorkerFailure& failure) {
      batch = part;
      cause = failure.what();
    }
  }
  throw SubjectFailure(cause, input_at(signature, batch, 0), mode);
}

}  // namespace fpmath::inline subject
