#include "fpmath/utils/subject/native/watching.h"

#include <set>

#include "fpmath/utils/oracle/expression/condition.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/paths/learner.h"
#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

std::vector<SourceLine> lines_at(const std::vector<std::uint64_t>& offsets,
                                 const NativeCode& code) {
  if (offsets.empty()) return {};
  const Preparing may_compile;
  const DebugInfo debug(code.file_with_lines());
  std::set<SourceLine> lines;
  for (const std::uint64_t offset : offsets) {
    if (auto [file, line] = debug.line_at(offset); line != 0) lines.insert({std::move(file), line});
  }
  return {lines.begin(), lines.end()};
}

}  // namespace

Paths watch_paths(const Subject& subject, const PathRequest& request, Copier copier,
                  Input& in_hand) {
  const auto* native = dynamic_cast<const CpuSubject*>(&subject);
  if (native == nullptr || native->code().entry == nullptr || copier == nullptr)
    throw Error("it is not one function of a library");
  const NativeCode& code = native->code();
  const std::unique_ptr<WatchedCopy> copy = copier(code.entry);
  const BatchFunction kernel = code.kernel_at(copy->entry());
  const Signature& signature = subject.operation().signature;
  // All lanes get the same input.
  Columns columns(signature);
  columns.resize(subject.lanes());
  WatchedFunction function{*copy, signature.arguments(), [&](const Input& input) {
                             beat();
                             in_hand = input;
                             for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
                               for (std::size_t lane = 0; lane < subject.lanes(); ++lane)
                                 signature.arguments()[k].store(input[k], columns.argument(k),
                                                                lane);
                             }
                             kernel(columns.batch());
                           }};
  if (!request.excluded.empty()) {
    function.is_excluded =
        [condition = Condition(subject.operation(), request.excluded)](const Input& input) {
          const ScopedMode for_the_oracle(Mode{});
          return condition.others({&input, 1}).empty();
        };
  }
  Paths found;
  {
    const ScopedMode scope(request.mode, program_state());
    found = learn_paths(function, request);
  }
  found.unreached_lines = lines_at(found.unreached, code);
  return found;
}

}  // namespace fpmath::inline subject
