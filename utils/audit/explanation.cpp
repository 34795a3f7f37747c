#include "fpmath/utils/audit/explanation.h"

#include <algorithm>
#include <iterator>

#include "fpmath/utils/oracle/functions/opencl_forms.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/types/undecidable.h"
#include "fpmath/utils/subject/array_lengths.h"
#include "fpmath/utils/subject/program/program_subject.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline audit {
namespace {

/// Inputs that a function of this one is likely to take too, with other results: six bits of the
/// first argument's fraction vary, from the seventh on if it has twelve.
std::vector<Input> inputs_near(const Input& input, Type first) {
  if (first.is_integer()) return {};
  const int width = layout_of(first.format()).fraction_width();
  const int shift = std::max(width - 12, 0);
  std::vector inputs(std::size_t{1} << std::min(width, 6), input);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i][0] ^= Encoding{i} << shift;
  return inputs;
}

}  // namespace

Explanation explain(const Subject& subject, const Input& input, Mode mode) {
  subject.require(mode);
  const Operation& operation = subject.operation();
  Explanation found{operation, subject.info(), mode, input, subject.observe(input, mode)};
  const auto judge = judge_for(operation);
  const Mode effective{mode.rounding, subject.effect_of(mode.denormals)};
  found.verdict = judge->precise_verdict(input, found.observed.result, effective);
  if (subject.lanes() > 1) {
    const std::vector<Input> others = inputs_near(input, operation.argument_type());
    for (const Encoding result :
         results_in_all_places(subject, operation.result_index(), input, others, mode)) {
      const Verdict verdict = judge->precise_verdict(input, result, effective);
      if (!verdict.is_misrounded() ||
          (found.verdict.is_misrounded() && verdict.error <= found.verdict.error))
        continue;
      found.first_place = found.first_place.value_or(found.observed.result);
      found.observed.result = found.observed.output[operation.result_index()] = result;
      found.verdict = verdict;
    }
  }
  if (found.verdict.undecided) {
    throw Error("the reference cannot be decided: {} is too near a rounding boundary, or on one",
                operation.call(input));
  }
  found.correct = judge->correct(input, mode.rounding);
  found.reproducer = subject.reproducer({input, mode, found.correct});
  const Real exact = guiding_value(operation, input, 256, mode.rounding);
  const bool saturated =
      mpfr_regular_p(exact.get()) && (mpfr_get_exp(exact.get()) == mpfr_get_emax() ||
                                      mpfr_get_exp(exact.get()) == mpfr_get_emin());
  const std::string prefix = saturated ? "beyond " : "";
  found.exact_decimal = prefix + decimal(exact, 40);
  found.exact_hex = prefix + hex_digits(exact, 32);
  const auto opencl = judge_for(opencl_form(operation), {.metric = Metric::opencl});
  if (!found.verdict.is_misrounded() &&
      opencl->verdict(input, found.observed.result, effective).is_misrounded()) {
    const Encoding wanted = opencl->correct(input, mode.rounding);
    found.departures.push_back(
        {"opencl", false,
         "C allows this result, but OpenCL wants " + operation.result_text(wanted)});
  }
  if (mode.denormals != Denormals::ieee || !operation.has_flag_rules()) return found;
  try {
    std::ranges::copy_if(Policy(operation, subject.lanes() > 1, has_flags(subject))
                             .departures(input, mode.rounding, found.observed),
                         std::back_inserter(found.departures), [&](const Departure& one) {
                           return one.output == operation.result_index();
                         });
  } catch (const Undecidable&) {
    // The verdict may be the same on both sides of a boundary, while the flags are not.
    return found;
  }
  return found;
}

}  // namespace fpmath::inline audit
