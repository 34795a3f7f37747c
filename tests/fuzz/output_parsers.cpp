// What other programs write.
#include <fmt/format.h>

#include <algorithm>

#include "fpmath/tests/fuzz/parsers.h"
#include "fpmath/utils/subject/native/definitions.h"
#include "fpmath/utils/subject/program/connection.h"
#include "fpmath/utils/trace/numbers.h"

namespace fpmath::fuzz {
namespace {

/// A program writes these bytes, whatever it is asked.
void replies(const std::string& bytes) {
  const Operation operation = find_operation("frexpf");
  const Worker::Launch launch{{"cat", saved(bytes, "replies")}};
  Connection connection(launch);
  const Columns columns(operation.signature, std::vector<Input>(2));
  try {
    (void)connection.select(protocol::selection_text(operation, "")).dependencies();
    connection.call(operation.signature, columns.batch(), {});
    require(bytes.size() >= 2 * sizeof(protocol::Head), "results come only with a reply");
    (void)connection.source(operation.signature, {}, {});
    (void)connection.names();
  } catch (const WorkerFailure&) {
    return;
  } catch (const Error&) {
    // A refusal has the program's own words, of any number of lines.
    return;
  }
}

void definitions(const std::string& bytes) {
  for (const std::string& name : defined_names(bytes))
    require(!name.empty() && bytes.find(name) != std::string::npos, "a name is in the source");
}

/// An empty line parts the outputs of two runs.
void printed_numbers(const std::string& bytes) {
  const std::size_t gap = std::min(bytes.find("\n\n"), bytes.size());
  const auto output_of = [](std::string_view text) {
    trace::Output output;
    for (int run = 0; run < 2; ++run) output.add_run(trace::numbers_in(text));
    return output;
  };
  const trace::Output first = output_of(bytes.substr(0, gap));
  const trace::Output second = output_of(bytes.substr(gap));
  std::string printed;
  for (const double x : first.numbers()) printed += fmt::format("x = {}, ", x);
  const trace::OutputDifference same = compare(output_of(printed), first);
  require(same.count == same.reference_count && same.difference.differing == 0 && !same.worst,
          "numbers that were printed read back the same");
  const trace::OutputDifference found = compare(second, first);
  require(found.unsteady == 0, "equal runs are steady");
  require(!found.worst || found.difference.differing > 0, "a number that moved is counted");
}

}  // namespace

Parsers output_parsers() {
  return {{"replies", replies}, {"definitions", definitions}, {"trace-numbers", printed_numbers}};
}

}  // namespace fpmath::fuzz
