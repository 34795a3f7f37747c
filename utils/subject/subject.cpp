#include "fpmath/utils/subject/subject.h"

#include <algorithm>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {

Encoding Subject::call_one(const Input& input, Mode mode) const {
  return Subject::observe(input, mode).result;
}

std::vector<Encoding> Subject::lone_results(const Input& input, Mode mode) const {
  std::vector results{call_one(input, mode)};
  if (lanes() == 1) return results;
  const Columns copies(operation_.signature, std::vector(batch_size(), input));
  call(copies.batch(), mode);
  for (std::size_t i = 0; i < copies.batch().count; ++i) {
    const Encoding result = copies.result(operation_.result_index(), i);
    if (std::ranges::count(results, result) == 0) results.push_back(result);
  }
  return results;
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
