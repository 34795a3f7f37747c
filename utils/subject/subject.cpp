#include "fpmath/utils/subject/subject.h"

#include <algorithm>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {

void merge_effects(SideEffects& effects, const SideEffects& others) {
  for (const SideEffect& other : others) {
    const auto same = std::ranges::find(effects, other.kind, &SideEffect::kind);
    if (same == effects.end()) {
      effects.push_back(other);
    } else if (other.input < same->input) {
      *same = other;
    }
  }
  std::ranges::sort(effects, {},
                    [](const SideEffect& one) { return std::tie(one.input, one.kind); });
}

std::optional<SideEffect> first_change_of_mode(const SideEffects& effects) {
  const auto found = std::ranges::find_if(effects, &SideEffect::changes_mode);
  return found != effects.end() ? std::optional(*found) : std::nullopt;
}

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
