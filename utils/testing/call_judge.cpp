#include "fpmath/utils/testing/call_judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::testing::detail {
namespace {

bool have_types(const Numbers& numbers, std::span<const Type> types) {
  return std::ranges::equal(numbers.all(), types, [](const Number& number, Type type) {
    return type_of(number) == (type == Integer::long_long ? Integer::int64 : type);
  });
}

bool takes_and_gives(const Operation& operation, const Numbers& arguments, const Numbers& results) {
  return have_types(arguments, operation.signature.arguments()) &&
         have_types(results, operation.signature.results());
}

std::string types_text(const Numbers& numbers) {
  std::vector<std::string_view> names;
  for (const Number& number : numbers.all()) names.push_back(type_of(number).name());
  return fmt::format("({})", fmt::join(names, ", "));
}

/// `otherwise` if all are integers.
FormatId first_format(const Numbers& numbers, FormatId otherwise) {
  for (const Number& number : numbers.all()) {
    if (number.format) return *number.format;
  }
  return otherwise;
}

Operation operation_for(mpfr::Operation enumerator, const Numbers& arguments,
                        const Numbers& results) {
#define FPMATH_NAME(NAME) #NAME,
  static constexpr std::array names{FPMATH_OPERATIONS(FPMATH_NAME)};
#undef FPMATH_NAME
  const std::string name = lower_case(names.at(static_cast<std::size_t>(enumerator)));
  for (const Operation& operation : all_operations()) {
    if (operation.function->name != name) continue;
    for (const Operation& form : {operation, operation.older_form()}) {
      if (takes_and_gives(form, arguments, results)) return form;
    }
  }
  // C has no name for it: the format has 8 bits, or it is arithmetic that does not narrow.
  const Function& function = *std::ranges::find(all_functions(), name, &Function::name);
  const FormatId format = first_format(arguments, FormatId::binary64);
  Operation unnamed = function.narrows()
                          ? Operation(&function, format, first_format(results, format), name)
                          : Operation(&function, format);
  if (takes_and_gives(unnamed, arguments, results)) return unnamed;
  throw Error("{} does not take {} and give {}: it is {}", name, types_text(arguments),
              types_text(results), unnamed.signature.declaration(unnamed.name()));
}

Input input_of(const Numbers& arguments) {
  Input input{};
  std::ranges::transform(arguments.all(), input.begin(),
                         [](const Number& number) { return type_of(number).load(number.address); });
  return input;
}

}  // namespace

Type type_of(const Number& number) {
  if (number.format) return *number.format;
  if (number.bytes == 4) return number.is_unsigned ? Integer::uint32 : Integer::int32;
  if (number.bytes == 8) return number.is_unsigned ? Integer::uint64 : Integer::int64;
  throw Error("an integer must have 32 or 64 bits, and this has {}", 8 * number.bytes);
}

CallJudge::CallJudge(mpfr::Operation name, const Numbers& arguments, const Numbers& results,
                     double tolerance)
    : name_(name),
      tolerance_(tolerance),
      outputs_(operation_for(name, arguments, results).outputs()) {
  if (!(tolerance >= 0)) throw Error("the tolerance {} is not at least 0", tolerance);
  const Limit limit =
      tolerance > 0.5 ? Limit{.max_ulp = tolerance} : Limit{.correctly_rounded = true};
  for (const Operation& output : outputs_) judges_.push_back(judge_for(output, limit));
}

bool CallJudge::is_for(mpfr::Operation name, const Numbers& arguments, const Numbers& results,
                       double tolerance) const {
  return name == name_ && tolerance == tolerance_ &&
         takes_and_gives(operation(), arguments, results);
}

std::string CallJudge::cause(const Verdict& verdict, Type type, Rounding rounding) const {
  if (verdict.undecided) return "the oracle cannot decide";
  if (!verdict.is_misrounded()) return "";
  if (verdict.outcome == Outcome::zero_sign) return "a zero of the wrong sign";
  if (type.is_integer()) return "the wrong integer";
  if (verdict.breach == Breach::no) return "";
  // In a directed mode, the wrong neighbour may be the nearer one.
  const bool by_distance =
      tolerance_ > 0.5 || (rounding == Rounding::nearest && verdict.error > 0.5);
  const std::string error = ulp_text(verdict.error, 3);
  return by_distance ? fmt::format("{} ULP exceeds {}", error, tolerance_)
                     : fmt::format("misrounded, {} ULP from the exact value", error);
}

std::string CallJudge::fault(const Numbers& arguments, const Numbers& results, Mode mode) {
  const Input input = input_of(arguments);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Operation& output = outputs_[i];
    const Type type = output.result_type();
    const Encoding result = type.load(results.all()[i].address);
    const std::string why = cause(judges_[i]->verdict(input, result, mode), type, mode.rounding);
    if (why.empty()) continue;

    SubjectInfo subject{.library = "YOUR_LIBRARY"};
    std::string heading = output.call(input);
    if (outputs_.size() > 1) heading += fmt::format(" ({})", output.function->output);
    if (const NamedLibrary* library = NamedLibrary::current()) {
      subject = {.library = library->spec(), .version = library->version()};
      heading += ", " + library_text(subject);
    }
    const bool has_c_name = !output.function->narrows() || output.name() != output.function->name;
    return fmt::format(
        "{}, {}: {}\n  got {}, correct is {}{}", heading, mode_text(mode), why, type.text(result),
        type.text(judges_[i]->correct(input, mode.rounding)),
        has_c_name ? "\n  again: " + explain_command(output, subject, input, mode) : "");
  }
  return "";
}

void CallJudge::correct(const Numbers& arguments, const Numbers& results, Rounding rounding) {
  const Input input = input_of(arguments);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    outputs_[i].result_type().store(judges_[i]->correct(input, rounding), results.all()[i].address);
  }
}

}  // namespace fpmath::testing::detail
