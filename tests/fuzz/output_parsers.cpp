// What other programs write.
#include <fmt/format.h>

#include <algorithm>

#include "fpmath/gpu/subject/plain_c.h"
#include "fpmath/tests/fuzz/parsers.h"
#include "fpmath/utils/subject/native/cpp_symbols.h"
#include "fpmath/utils/subject/native/definitions.h"
#include "fpmath/utils/subject/native/macros.h"
#include "fpmath/utils/subject/program/connection.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/trace/machine_code.h"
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
    const protocol::Description& program =
        connection.select(protocol::selection_text(operation, ""));
    (void)program.dependencies();
    require(program.longest_call() > 0, "a call may have an input");
    if (program.offers_signals())
      (void)connection.watched_call(operation.signature, columns.batch(), {}, {});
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

/// A preprocessor prints these bytes, whatever it is asked.
void macros(const std::string& bytes) {
  const std::string path = saved(bytes, "macros");
  Macros found(
      {.path = path, .cpp = false, .flags = {}, .compiler = {"sh", "-c", R"(cat "$0")", path}});
  const std::string name = found.replaced("f");
  require(name == "f" || bytes.find(name) != std::string::npos, "a replacement is in the output");
  require(found.has("f") || !found.takes_arguments("f"), "only a macro takes arguments");
}

/// A symbol on each line.
void mangled_names(const std::string& bytes) {
  for (const auto& [name, one] : cpp_symbols(split_words(bytes, "\n")))
    require(one.symbol.starts_with("_Z"), "only a mangled name is C++'s");
}

void ptx(const std::string& bytes) {
  const std::string lines = bytes + '\n';
  require(with_rounding(lines, Rounding::nearest) == lines, "rounding to nearest changes nothing");
  require(with_rounding(lines, Rounding::up).size() >= lines.size(), "no instruction is lost");
}

void machine_code(const std::string& bytes) {
  // With no byte after the last, a read past the end is seen.
  const std::vector<char> copy(bytes.begin(), bytes.end());
  const std::string_view code(copy.data(), copy.size());
  // The scans have no effects, so the compiler would drop any whose result is not kept.
  [[maybe_unused]] const volatile bool writes_control = trace::may_write_control(code);
  [[maybe_unused]] const volatile bool sets_traps = trace::may_turn_traps_on(code);
  [[maybe_unused]] const volatile bool sets_signals = trace::may_set_signals(code);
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
  return {{"replies", replies},
          {"definitions", definitions},
          {"macros", macros},
          {"cpp-symbols", mangled_names},
          {"ptx", ptx},
          {"machine-code", machine_code},
          {"trace-numbers", printed_numbers}};
}

}  // namespace fpmath::fuzz
