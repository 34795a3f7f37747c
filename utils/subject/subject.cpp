#include "fpmath/utils/subject/subject.h"

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {

Encoding Subject::call_one(const Input& input, Mode mode) const {
  return Subject::observe(input, mode).result;
}

Observation Subject::observe(const Input& input, Mode mode, Signals) const {
  const Columns columns(operation_.signature, {&input, 1});
  call(columns.batch(), mode);
  const Output output = output_at(operation_.signature, columns.batch(), 0);
  return {output[operation_.result_index()], output};
}

double Subject::time(const Batch& batch, Mode mode, TimingKind) const {
  return seconds_of([&] { call(batch, mode); });
}

void Subject::require(Mode mode) const {
  const auto refuse = [&](std::string_view kind, std::string_view missing) {
    return Error("{} on {} has no {} mode '{}'", info_.library, info_.target, kind, missing);
  };
  if (!supports(mode.rounding)) throw refuse("rounding", name(mode.rounding));
  if (!supports(mode.denormals)) throw refuse("denormal", name(mode.denormals));
}

}  // namespace fpmath::inline subject
