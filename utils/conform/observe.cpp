#include "fpmath/utils/conform/observe.h"

namespace fpmath::inline conform {

std::vector<Observation> observe_each(const Subject& subject, std::span<const Input> inputs,
                                      Mode mode) {
  const Signature& signature = subject.operation().signature;
  const Columns columns(signature, inputs);
  std::vector<Raised> raised(inputs.size());
  Batch batch = columns.batch();
  if (subject.has_signals()) batch.signals = {raised.data()};
  subject.call(batch, mode);
  std::vector<Observation> seen(inputs.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    seen[i] = {0, output_at(signature, batch, i), subject.has_signals(), raised[i].flags,
               raised[i].error_number};
  }
  return seen;
}

}  // namespace fpmath::inline conform
