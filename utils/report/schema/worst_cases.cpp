#include "fpmath/utils/report/schema/worst_cases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::report {

std::vector<Input> worst_cases(const Document& document, const Operation& operation) {
  if (document.kind != Kind::audit)
    throw Error("'{}' is from `fpmath {}`, not from an audit", document.file, name(document.kind));
  std::set<Input> inputs;
  const auto add = [&](const Arguments& words) {
    if (words.empty()) return;
    const auto misfit = [&] {
      return Error("{}: ({:.200}) is no input of {}", document.file,
                   fmt::format("{}", fmt::join(words, ", ")), operation.name());
    };
    if (std::ssize(words) != operation.arity()) throw misfit();
    Input input{};
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto encoding = parse_number(words[i], operation.argument_type(i));
      if (!encoding) throw misfit();
      input[i] = *encoding;
    }
    inputs.insert(input);
  };
  for (const Accuracy& row : document.audits) {
    if (row.function != operation.name()) continue;
    add(row.worst_input);
    for (const auto& [kind, example] : row.examples.entries) add(example.input);
    for (const WrongSignals& finding : row.flag_findings) add(finding.input);
    for (const Binade& binade : row.binades) add(binade.worst_input);
  }
  for (const Crash& crash : document.crashes) {
    if (crash.function == operation.name()) add(crash.input);
  }
  return {inputs.begin(), inputs.end()};
}

}  // namespace fpmath::report
