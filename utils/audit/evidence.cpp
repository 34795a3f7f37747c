#include "fpmath/utils/audit/evidence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline audit {

std::string_view verdict_name(const Audit& audit, const Row& row) {
  if (audit.fails(row)) return "fail";
  if (row.partial || audit.failure) return "unfinished";
  if (audit.limit.is_set() && row.undecided() > 0) return "undecided";
  return audit.limit.is_set() ? "pass" : "measured";
}

namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string hard_words(const Row& row, const HardEvidence& hard) {
  const std::string cases = counted(hard.cases, "hard case");
  if (hard.misrounds_from > 0) {
    return fmt::format("misrounds from {} bits, among {} of up to {} bits", hard.misrounds_from,
                       cases, std::max(hard.hardest, hard.misrounds_from));
  }
  if (hard.complete_from > 0 && !row.partial)
    return fmt::format("correct on all {} of {} bits or more", counted(hard.cases, "case"),
                       hard.complete_from);
  if (hard.hardest == 0) return fmt::format("correct on {}", cases);
  return fmt::format("correct on {} of up to {} bits", cases, hard.hardest);
}

std::string inputs_words(const Audit& audit, const Row& row) {
  // A search judges the flags of some inputs that its figures leave out.
  const std::uint64_t with_flags = row.flags && row.has_wrong_signals() ? row.flags->inputs : 0;
  const std::string inputs = counted(std::max(row.tally.inputs(), with_flags), "input");
  const bool whole = row.is_exhaustive();
  const std::string judged = whole ? "all " + inputs : inputs + " tried";
  std::vector<std::string> faults;
  if (const std::uint64_t count = row.tally.breaches.count)
    faults.push_back(counted(count, "fault"));
  if (row.lone_call && row.lone_call->breaks_limit) faults.emplace_back("a fault in a lone call");
  if (row.shape && row.leaves_range())
    faults.push_back(counted(row.shape->range.breaks, "result") + " outside the function's range");
  if (audit.limit.is_set() && row.flags) {
    if (const std::uint64_t count = row.flags->wrong_flags)
      faults.push_back(counted(count, "call") + " with wrong flags");
    if (const std::uint64_t count = row.flags->wrong_errno)
      faults.push_back(counted(count, "call") + " with a wrong errno");
  }
  if (!faults.empty()) return fmt::format("{} among {}", fmt::join(faults, " and "), judged);
  if (row.partial || audit.failure) return fmt::format("stopped after {}; not a proof", inputs);
  if (row.lone_call)
    return fmt::format("a result that does not repeat among {}; not a proof", judged);
  if (const std::uint64_t open = row.undecided())
    return fmt::format("{} undecided among {}; not a proof", with_commas(open), judged);
  if (!audit.limit.is_set())
    return fmt::format("measured on {}{}", judged, whole ? "" : "; not a proof");
  return whole ? "proved for " + judged : fmt::format("no fault among {}; not a proof", judged);
}

/// Whether there are inputs for which every result is right.
bool has_open_results(const Operation& operation) {
  const Function& function = *operation.function;
  const bool may_lack_a_value = function.match == Match::equal || function.match == Match::low_bits;
  return (operation.result_type().is_integer() && may_lack_a_value) ||
         std::ranges::any_of(function.special_cases,
                             [](const SpecialCase& one) { return one.ruling.any_result; });
}

}  // namespace

std::string rests_on(const Audit& audit, const Row& row) {
  const std::string words = inputs_words(audit, row);
  // What the hard cases gave in a batch shows no more than what the other inputs gave.
  const bool is_doubted = audit.failure || row.lone_call;
  return row.hard && row.hard->cases > 0 && (!is_doubted || row.hard->misrounds_from > 0)
             ? fmt::format("{}; {}", words, hard_words(row, *row.hard))
             : words;
}

std::vector<std::string> not_checked(const Audit& audit) {
  const auto lacks = [&](const auto& all, auto part) {
    return !std::ranges::all_of(all, [&](auto one) {
      return std::ranges::any_of(audit.rows, [&](const Row& row) { return row.mode.*part == one; });
    });
  };
  std::vector<std::string> open;
  if (!audit.limit.is_set()) open.emplace_back("any limit");
  if (audit.limit.restricted) open.emplace_back("errors where the limit does not apply");
  if (std::ranges::count(audit.rows, "all", &Row::range) == 0) open.emplace_back("other inputs");
  if (!audit.excluded.empty()) open.push_back("inputs where " + audit.excluded);
  if (has_open_results(audit.operation)) open.emplace_back("results that C leaves open");
  if (lacks(all_roundings, &Mode::rounding)) open.emplace_back("other rounding modes");
  if (lacks(all_denormals, &Mode::denormals)) open.emplace_back("other denormal modes");
  if (audit.lanes > 1) open.emplace_back("each input in other lanes");
  if (!audit.flags.judged) {
    open.emplace_back("flags and errno");
  } else if (audit.operation.result_index() == 0) {
    if (!audit.flags.strict && !audit.operation.function->is_exact()) open.emplace_back("inexact");
    if (audit.flags.errno_policy != ErrnoPolicy::required) open.emplace_back("errno");
    if (!std::ranges::all_of(audit.rows, [](const Row& row) { return row.flags.has_value(); }))
      open.emplace_back("flags and errno while flushing");
  }
  return open;
}

}  // namespace fpmath::inline audit
