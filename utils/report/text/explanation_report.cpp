#include "fpmath/utils/report/text/explanation_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/audit/wide_error.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/codec.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath::report {
namespace {

std::string verdict_text(Outcome outcome) {
  if (outcome == Outcome::correct) return "correctly rounded";
  if (outcome == Outcome::flushed) return "flushed, as the mode allows";
  std::string kind(name(outcome));
  std::ranges::replace(kind, '_', ' ');
  return outcome == Outcome::inaccurate ? "misrounded" : fmt::format("misrounded ({})", kind);
}

/// The error from MPFR, if one of the verdict's figures is beyond a double's range.
std::optional<WideError> wide_error_of(const Explanation& one) {
  const Verdict& verdict = one.verdict;
  const std::array figures{verdict.error, verdict.absolute(), verdict.relative()};
  if (verdict.error == 0 || std::ranges::all_of(figures, fits_double)) return std::nullopt;
  return wide_error(one.operation, {one.input, one.observed.result}, one.mode.rounding);
}

std::string error_text(const Explanation& one) {
  const Verdict& verdict = one.verdict;
  const std::optional<WideError> wide = wide_error_of(one);
  std::string text =
      fmt::format("  error    {} ULP, {}\n",
                  wide && !fits_double(verdict.error) ? decimal(wide->ulps, 9, MPFR_RNDU)
                                                      : ulp_text(verdict.error),
                  verdict_text(verdict.outcome));
  if (verdict.error == 0) return text;
  if (one.operation.result_type().is_pair() && !wide && verdict.error != infinite_error) {
    return text + fmt::format("           {} absolute, {} relative\n",
                              power_text(verdict.absolute()), power_text(verdict.relative()));
  }
  return text + fmt::format("           {} absolute, {} relative\n",
                            decimal(wide ? wide->absolute : Real(53, verdict.absolute()), 6),
                            decimal(wide ? wide->relative : Real(53, verdict.relative()), 6));
}

std::string one_text(const Explanation& one) {
  const Type result = one.operation.result_type();
  const Observation& seen = one.observed;
  Table numbers({{""}, {""}, {""}, {""}});
  const auto add = [&](const std::string& label, Type type, Encoding encoding) {
    numbers.add({label, type.argument_text(encoding), type.bits_text(encoding),
                 type.decimal_text(encoding)});
  };
  for (int i = 0; i < one.operation.arity(); ++i) {
    add(std::string(1, "xyzw"[i]), one.operation.argument_type(i), one.input[i]);
  }
  add("correct", result, one.correct);
  add("result", result, seen.result);

  std::string text = fmt::format(
      "{}, {}, {}\n{}\n{}", one.operation.call(one.input), library_text(one.subject),
      mode_text(one.mode), provenance_text(origin_of(one.operation, one.subject)), numbers.text());
  text += fmt::format("  exact    {}\n           {}\n{}", one.exact_hex, one.exact_decimal,
                      error_text(one));
  if (seen.on_cpu) {
    const std::vector<std::string> flags = flag_names(seen.flags);
    text += fmt::format("  flags    {}{}\n  errno    {}\n", fmt::join(flags, ", "),
                        flags.empty() ? "none" : "", errno_name(seen.error_number));
  }
  if (one.first_place) {
    text +=
        fmt::format("  warning  that is the worst of all lanes and places; the first gives {}\n",
                    result.text(*one.first_place));
  }
  for (const Departure& departure : one.departures) {
    text += fmt::format("  {:8} {}: {}{}\n", departure.required ? "wrong" : "open", departure.rule,
                        departure.detail,
                        departure.rule == "missing-errno" ? " (if the library uses errno)" : "");
  }
  if (!seen.environment_change.empty())
    text += fmt::format("  warning  the call {}\n", seen.environment_change);
  return text;
}

Json one_json(const Explanation& one) {
  const Type result = one.operation.result_type();
  Json fields = with_fields(origin_of(one.operation, one.subject));
  fields["rounding"] = name(one.mode.rounding);
  fields["denormals"] = name(one.mode.denormals);
  fields["input"] = one.operation.arguments(one.input);
  fields["exact"] = one.exact_hex;
  fields["exact_decimal"] = one.exact_decimal;
  fields["correct"] = result.text(one.correct);
  fields["correct_bits"] = result.bits_text(one.correct);
  fields["result"] = result.text(one.observed.result);
  fields["result_bits"] = result.bits_text(one.observed.result);
  fields["ulp"] = json_figure(one.verdict.error);
  if (const auto wide = wide_error_of(one); wide && !fits_double(one.verdict.error))
    fields["wide_ulp"] = decimal(wide->ulps, 9);
  fields["misrounded"] = one.verdict.is_misrounded();
  fields["outcome"] = name(one.verdict.outcome);
  if (one.observed.on_cpu) {
    fields["flags"] = flag_names(one.observed.flags);
    fields["errno"] = errno_name(one.observed.error_number);
  }
  Json& findings = fields["findings"] = Json::array();
  for (const Departure& departure : one.departures) {
    findings.push_back(
        {{"rule", departure.rule}, {"required", departure.required}, {"detail", departure.detail}});
  }
  fields["reproducer"] = one.reproducer;
  return fields;
}

}  // namespace

std::string explanation_text(std::span<const Explanation> explanations) {
  std::string text;
  for (const Explanation& one : explanations) text += one_text(one) + '\n';
  const auto wrong = std::ranges::find_if(
      explanations, [](const auto& one) { return one.verdict.is_misrounded(); });
  return text + (wrong != explanations.end() ? *wrong : explanations.front()).reproducer;
}

Json explanation_json(std::span<const Explanation> explanations) {
  Json document = json_document("explain");
  document.update(one_json(explanations.front()));
  for (const Explanation& one : explanations) document["results"].push_back(one_json(one));
  return document;
}

}  // namespace fpmath::report
