#include "fpmath/utils/conform/observe.h"

#include <algorithm>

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

void add_unseen_change_of_modes(const Subject& subject, Conformance& report) {
  const std::optional<SideEffect> effect = first_change_of_mode(subject.side_effects());
  const auto is_known = [](const RuleFinding& one) { return one.departure.rule == "environment"; };
  if (!effect || std::ranges::any_of(report.findings, is_known)) return;
  const Encoding result = subject.observe(effect->input, {}).output.front();
  report.findings.insert(
      report.findings.begin(),
      {{"environment", true, effect->text}, effect->input, result, {Rounding::nearest}, 1, 0});
}

}  // namespace fpmath::inline conform
