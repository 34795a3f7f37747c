#include "fpmath/utils/subject/recorded.h"

#include <algorithm>

#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

std::vector<std::string> options_of_recording(const std::string& path, Notation notation,
                                              const TableOptions& table) {
  std::vector<std::string> words{"--results=" + path};
  if (notation == Notation::encodings) words.emplace_back("--encodings");
  for (const std::string& column : table.columns) words.push_back("--column=" + column);
  if (table.header) words.emplace_back(*table.header ? "--header=yes" : "--header=no");
  if (table.decimal)
    words.emplace_back(table.decimal == DecimalMark::point ? "--decimal=point" : "--decimal=comma");
  return words;
}

}  // namespace

void RecordedSubject::call(const Batch& batch, Mode) const {
  const Signature& signature = operation().signature;
  const SignalColumn& signals = batch.signals;
  const bool gives_signals = has_signals() && signals.entries != nullptr;
  if (gives_signals) std::fill_n(signals.entries, signals.entries_for(batch.count), Raised{});
  for (std::size_t i = 0; i < batch.count; ++i) {
    const Input input = input_at(signature, batch, i);
    const auto found = recording_->results.find(input);
    if (found == recording_->results.end())
      throw Error("{} does not record {}", info().library, operation().call(input));
    for (std::size_t k = 0; k < signature.results().size(); ++k)
      signature.results()[k].store(found->second[k], batch.results[k], i);
    if (gives_signals)
      signals.entries[i / signals.run].flags |= recording_->flags.at(input) & signals.watched;
  }
}

Observation RecordedSubject::observe(const Input& input, Mode mode, Signals before) const {
  Observation seen = Subject::observe(input, mode, before);
  seen.on_cpu = has_signals();
  if (has_signals()) seen.flags = before.flags | recording_->flags.at(input);
  return seen;
}

Selection select_recorded(const std::string& path, std::span<const std::string> functions,
                          Notation notation, const TableOptions& table) {
  if (functions.size() != 1 || functions[0] == "all")
    throw Error("--results needs exactly one function");
  const Operation operation = find_operation(functions[0]);
  if (operation.result_type().is_pair())
    throw Error("--results cannot read {} results", operation.result_type().name());
  const auto recording =
      std::make_shared<const Recording>(read_recording(path, operation, notation, table));
  const SubjectInfo info{.library = path,
                         .symbol = "recorded",
                         .target = "an unnamed target",
                         .arguments = options_of_recording(path, notation, table)};
  Selection selection;
  for (const Operation& output : operation.outputs())
    selection.subjects.push_back(std::make_unique<RecordedSubject>(output, info, recording));
  return selection;
}

}  // namespace fpmath::inline subject
