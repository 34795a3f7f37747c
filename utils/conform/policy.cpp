#include "fpmath/utils/conform/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "fpmath/utils/conform/magnitude.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/types/undecidable.h"

namespace fpmath::inline conform {
namespace {

using Topic = Departure::Topic;

/// C leaves accuracy open, but a result this far off is worth a mention.
constexpr double wild_error = 1024;
/// For a listed value that no format holds, such as π/2.
constexpr double irrational_error = 2;

int arguments_among(const Operation& operation, const Input& input, Classes classes) {
  int count = 0;
  for (int i = 0; i < operation.arity(); ++i) {
    if ((operation.argument_type(i).class_of(input[i]) & classes) != 0) ++count;
  }
  return count;
}

/// Whether each argument is zero, or of a size from 1/16 to 16.
bool is_ordinary(const Operation& operation, const Input& input) {
  for (int i = 0; i < operation.arity(); ++i) {
    const Type type = operation.argument_type(i);
    if (!type.is_integer() && Magnitude(type, input[i]).steps == 0) continue;
    const double size = std::abs(type.approximate(input[i]));
    const bool is_moderate = size <= 16 && (type.is_integer() || size >= 1.0 / 16);
    if (!is_moderate) return false;
  }
  return true;
}

struct ValueRule {
  std::string_view name;
  bool required;
};

/// A floating-point result that is not the correct one.
struct WrongValue {
  const Operation& operation;
  const Input& input;
  bool to_nearest;
  ExactFacts exact;
  bool prescribed;
  double error;
  Magnitude got;
  Magnitude correct;

  [[nodiscard]] std::optional<ValueRule> rule() const {
    if (operation.function->is_exact()) {
      return {{prescribed ? "special-value" : "exact-result", true}};
    }
    if (is_listed() && !exact.inexact) return {{"special-value", true}};
    if (is_listed() && error > irrational_error && !got.is_nan()) {
      return {{"special-value", to_nearest}};
    }
    if (is_wrong_kind()) return {{"wrong-kind", true}};
    if (exact.overflows && (got.infinite || exact.far_overflow)) {
      if (to_nearest) return {{"overflow-value", true}};
      const bool at_the_top =
          got.negative == correct.negative && got.steps + got.normal > got.largest;
      return {{at_the_top ? "directed-overflow" : "wrong-kind", !at_the_top}};
    }
    if (got.infinite) return {{"early-overflow", false}};
    if (got.steps == 0 && correct.steps == 0) return {{"zero-sign", false}};
    if (error > wild_error) return {{"wild-result", false}};
    return std::nullopt;
  }

  /// Annex G lists fewer values than Annex F: none for a zero beside a nonzero number.
  [[nodiscard]] bool is_listed() const {
    if (!returns_complex(operation)) return prescribed || operation.ruling(input).prescribed;
    return exact.nan || exact.infinite || arguments_among(operation, input, nonzero_finite) == 0 ||
           arguments_among(operation, input, infinities | nans) > 0;
  }

  [[nodiscard]] bool is_wrong_kind() const {
    if (got.is_nan()) return true;
    if (exact.overflows) return got.infinite && got.negative != correct.negative;
    if (got.infinite) return error > threshold_ulps || (to_nearest && !exact.inexact);
    const bool turned = got.is_normal() && correct.is_normal() && got.negative != correct.negative;
    // A part that is small beside the other may be far off, but a zero chooses the side of a cut.
    if (returns_complex(operation)) return turned && arguments_among(operation, input, zeros) > 0;
    return turned || (got.steps == 0 && correct.steps > correct.normal + threshold_ulps) ||
           (correct.is_small() && got.steps >= 2 * got.normal);
  }
};

std::optional<Departure> value_departure(const Operation& operation, ResultOracle& oracle,
                                         const Input& input, Rounding rounding, Encoding result,
                                         const ExactFacts& exact, bool signaling) {
  const Type type = operation.result_type();
  if (signaling && type.class_of(result) == signaling_nans) {
    return Departure{"signaling-nan", false, "the result is a signalling NaN"};
  }
  const Verdict verdict = oracle.verdict(input, result, rounding);
  if (!verdict.is_misrounded()) return std::nullopt;
  std::optional<ValueRule> rule = ValueRule{"exact-result", true};
  if (signaling) {
    if (exact.inexact && verdict.error <= irrational_error) return std::nullopt;
    rule = {"signaling-nan", false};
  } else if (!type.is_integer()) {
    rule = WrongValue{operation,
                      input,
                      rounding == Rounding::nearest,
                      exact,
                      oracle.prescribes(input, rounding),
                      verdict.error,
                      {type, result},
                      {type, exact.correct}}
               .rule();
  }
  if (!rule) return std::nullopt;
  const Encoding correct = oracle.correct(input, rounding);
  const bool both_nans = type.is_nan(result) && exact.nan;
  return Departure{std::string(rule->name), rule->required,
                   both_nans ? fmt::format("the NaN is {}, and should be {}",
                                           type.bits_text(result), type.bits_text(correct))
                             : "the result should be " + type.text(correct)};
}

void add_signal_departures(const Demands& demands, const Observation& seen, bool signaling,
                           std::vector<Departure>& found) {
  for (const int flag : every_flag) {
    if ((demands.ideal.wrong_flags(seen.flags) & flag) == 0) continue;
    const bool required = (demands.required.wrong_flags(seen.flags) & flag) != 0;
    found.push_back({signaling ? "signaling-nan" : flag_rule(flag, seen.flags), required,
                     fmt::format("the {} flag is {}raised", flag_names(flag).front(),
                                 (seen.flags & flag) != 0 ? "" : "not "),
                     flag == FE_INEXACT && !required ? Topic::open_inexact : Topic::flags});
  }
  const int got = seen.error_number;
  if (demands.ideal.allows_errno(got)) return;
  const int wanted = demands.ideal.error_number;
  found.push_back({std::string(errno_rule(got, wanted)), !demands.required.allows_errno(got),
                   wanted == 0
                       ? fmt::format("errno is set to {}", errno_name(got))
                       : fmt::format("errno is {}, not {}", errno_name(got), errno_name(wanted)),
                   Topic::error_number});
}

}  // namespace

Policy::Policy(const Operation& operation, bool is_vector, bool has_flags)
    : outputs_(operation.outputs()), is_vector_(is_vector), has_flags_(has_flags) {
  for (const Operation& output : outputs_) oracles_.push_back(result_oracle(output));
}

std::vector<Departure> Policy::departures(const Input& input, Rounding rounding,
                                          const Observation& seen) {
  std::vector<Departure> found;
  try {
    found = by_the_annexes(input, rounding, seen);
  } catch (const Undecidable&) {
    // Only an expression can be undecided, and C has no rules for one.
    found = {{"undecided", false, "no precision tells which flags are due"}};
  }
  for (int k = 0; k < std::ssize(outputs_); ++k) {
    const auto is_its_value = [&](const Departure& one) {
      return one.topic == Topic::other && one.output == k;
    };
    if (std::ranges::any_of(found,
                            [&](const auto& one) { return is_its_value(one) && one.required; }) ||
        !is_other_value(k, input, rounding, seen.output[k])) {
      continue;
    }
    std::erase_if(found, is_its_value);
    const Encoding correct = oracles_[k]->correct(input, rounding);
    found.insert(found.begin(),
                 {"wrong-value", !is_vector_ || rounding == Rounding::nearest,
                  "the result should be " + outputs_[k].result_text(correct), Topic::other, k});
  }
  return found;
}

bool Policy::is_other_value(int output, const Input& input, Rounding rounding, Encoding result) {
  const Operation& operation = outputs_[output];
  const Type type = operation.result_type();
  if (type.is_integer() || !is_ordinary(operation, input)) return false;
  // Overflows, poles and domain errors have rules of their own.
  const Magnitude wanted(type, oracles_[output]->correct(input, rounding));
  if (wanted.steps >= wanted.largest) return false;
  const auto correct = [&](int k) {
    return type.approximate(oracles_[k]->correct(input, rounding));
  };
  // One part of a complex result may be lost beside the other, and any result near a zero.
  const double size =
      returns_complex(operation) ? std::hypot(correct(0), correct(1)) : std::abs(correct(output));
  const double distance = std::abs(type.approximate(result) - correct(output));
  return std::isfinite(size) && !(distance <= std::max(size, 1.0 / 16) / 8) &&
         oracles_[output]->verdict(input, result, rounding).error > threshold_ulps;
}

std::vector<Departure> Policy::by_the_annexes(const Input& input, Rounding rounding,
                                              const Observation& seen) {
  const Operation& first = outputs_.front();
  const CRules rules = first.function->rules;
  const bool signaling =
      rules != CRules::quiet && arguments_among(first, input, signaling_nans) > 0;
  std::vector<Departure> found;
  std::array<ExactFacts, max_results> facts;
  for (std::size_t k = 0; k < outputs_.size(); ++k) {
    facts[k] = oracles_[k]->facts(input, rounding);
    if (auto departure = value_departure(outputs_[k], *oracles_[k], input, rounding, seen.output[k],
                                         facts[k], signaling)) {
      found.emplace_back(std::move(*departure)).output = static_cast<int>(k);
    }
  }
  if (seen.on_cpu) {
    const auto used = std::span(facts).first(outputs_.size());
    add_signal_departures(demands_of(first, input, seen.output, used, rounding), seen, signaling,
                          found);
  }
  std::erase_if(found, [&](const Departure& one) {
    return !has_flags_ && (one.topic == Topic::flags || one.topic == Topic::open_inexact);
  });
  const bool is_free = rules == CRules::none || first.ruling(input).raises == Raises::anything;
  for (Departure& departure : found) {
    // C has no vector functions, and their ABIs promise only values, to nearest.
    const bool promised = departure.topic == Topic::other && rounding == Rounding::nearest;
    if (is_free || (is_vector_ && !promised)) departure.required = false;
  }
  return found;
}

}  // namespace fpmath::inline conform
