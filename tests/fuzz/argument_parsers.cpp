// The texts of the command line.
#include <algorithm>
#include <cstdlib>

#include "fpmath/math/fp/bits.h"
#include "fpmath/tests/fuzz/parsers.h"
#include "fpmath/utils/audit/exclusion.h"
#include "fpmath/utils/audit/plot/position_formula.h"
#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/types/undecidable.h"
#include "fpmath/utils/subject/abi/fitting.h"
#include "fpmath/utils/subject/native/source_file.h"
#include "fpmath/utils/subject/symbol_choices.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::fuzz {
namespace {

/// No argument of a command holds a NUL.
std::string as_argument(const std::string& bytes) { return bytes.substr(0, bytes.find('\0')); }

template <typename F>
void compare_number(const std::string& text, FormatId format, F (*convert)(const char*, char**)) {
  const std::optional<std::uint64_t> ours = parse_number(text, format);
  char* end = nullptr;
  const FPBits<F> theirs(convert(text.c_str(), &end));
  if (text.empty() || end != text.c_str() + text.size()) return;
  require(ours.has_value(), "what strtod takes is a number");
  require(theirs.same_result(FPBits<F>(static_cast<F>(decode(format, ours.value_or(0))))),
          "a number is what strtod makes of it");
}

void number(const std::string& text) {
  compare_number(text, FormatId::binary32, std::strtof);
  compare_number(text, FormatId::binary64, std::strtod);
  for (const Type type : {FormatId::binary16, FormatId::x87, FormatId::binary128}) {
    const std::optional<Encoding> read = parse_number(text, type, Rounding::up);
    require(!read || parse_number(type.argument_text(*read), type) == read,
            "a number that was written reads back the same");
  }
  (void)parse_number(text, FormatId::bfloat16, Rounding::down);
}

void encoding(const std::string& bytes) {
  const Type type = all_formats[bytes.size() % all_formats.size()];
  const Encoding read = parse_argument(as_argument(bytes), type, Notation::encodings);
  require(parse_argument(type.bits_text(read), type, Notation::encodings) == read,
          "an encoding that was written reads back the same");
}

void range(const std::string& text) {
  const Operation operation = find_operation(text.size() % 2 == 0 ? "hypotf" : "pow");
  const Range parsed = parse_range(operation, as_argument(text));
  require(!parsed.stretches.empty() && parsed.size() >= 1, "a range holds a value");
  for (const Stretch& one : parsed.stretches) require(one.first <= one.last, "ends are in order");
  (void)describe(parsed, operation.format);
}

void expression(const std::string& bytes) {
  constexpr FormatId format = FormatId::binary32;
  const std::string name = formula_name(as_argument(bytes), format, format);
  const Operation operation = find_operation(name);
  require(formula_name(name.substr(name.find(':') + 1), format, format) == name,
          "an expression's name spells it");
  for (const float x : {0.0F, 0.375F, -3.0F}) {
    const Input input{FPBits(x).bits(), FPBits(2.0F).bits(), FPBits(-0.5F).bits()};
    const auto rounded = [&](mpfr_prec_t precision) {
      return correct_result(exact_reference<float>(operation, input, precision), Rounding::up);
    };
    try {
      require(rounded(63).same_result(rounded(127)), "a value does not depend on the precision");
    } catch (const Undecidable&) {
      continue;
    }
  }
}

void plot_position(const std::string& bytes) {
  PositionFormula formula(find_operation("powf"), as_argument(bytes));
  for (const double x : {0.0, 0.375, -3.0}) {
    std::vector<Interval> arguments{{x, x}, {2, 2}};
    require(formula.over(arguments).has_value(), "a single input has a position");
    arguments[0].high += 1;
    (void)formula.over(arguments);
  }
}

void exclusion(const std::string& bytes) {
  const Operation operation = find_operation("sqrtf16");
  const Condition excluded(operation, as_argument(bytes));
  const NumberLine line(operation.format);
  const auto holds_at = [&](Ordinal x) {
    return excluded.holds_between({line.encoding(x)}, line.encoding(x));
  };
  // Both zeros and their neighbours; the numbers around 1; the infinity and its neighbours.
  const Range range{"some", {{-4, 3}, {0x3bfc, 0x3c03}, {0x7bfc, 0x7c03}}};
  const Range kept = without({range}, excluded, line).front();
  std::vector<Input> inputs;
  for (int i = 0; i < range.size(); ++i) {
    const Ordinal x = range.at(i);
    require(holds_at(x).value_or(!kept.contains(x)) != kept.contains(x),
            "a range loses just the inputs where the condition holds");
    // An unused argument parts the list into runs.
    inputs.push_back({line.encoding(x), 0, static_cast<Encoding>(i / 3)});
  }
  const std::vector<std::size_t> others = excluded.others(inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    require(std::ranges::count(others, i) == 1 || holds_at(range.at(i)) != false,
            "a list keeps the inputs where the condition fails");
  }
}

void signature(const std::string& bytes) {
  const Prototype prototype = parse_prototype(as_argument(bytes));
  for (const char* name : {"expf", "pow", "sincosf", "frexp", "cexpf", "sqrtf16"}) {
    const Signature wanted = find_operation(name).signature;
    const std::optional<Convention> convention = convention_for(wanted, prototype);
    if (!convention) continue;
    require(prototype.parameters.size() == (convention->arrays.empty() ? wanted.parameters().size()
                                                                       : convention->arrays.size()),
            "a call passes every parameter");
  }
}

/// A choice on each line.
void symbols(const std::string& bytes) {
  const std::vector<std::string> texts = split_words(as_argument(bytes), "\n\r");
  const std::vector<std::string> specs{"glibc", "./my.so", "./my.so:avx2"};
  const std::vector<std::vector<std::string>> tested{{"expf"}, {"expf", "logf"}, {"all"}};
  const std::vector<std::string>& functions = tested[bytes.size() % tested.size()];
  const SymbolChoices choices(texts, specs, functions);
  for (const std::string& spec : specs) {
    const std::string usual = choices.symbol(spec);
    require(functions == tested[0] || symbol_from(usual, "expf") != symbol_from(usual, "logf"),
            "several functions do not share a symbol unasked");
    const std::string own = choices.symbol(spec, "expf");
    require(own.empty() || bytes.find(own) != std::string::npos, "a symbol is one that was given");
  }
}

}  // namespace

Parsers argument_parsers() {
  return {{"number", number},         {"encoding", encoding},    {"range", range},
          {"expression", expression}, {"exclude", exclusion},    {"signature", signature},
          {"symbol", symbols},        {"plot-by", plot_position}};
}

}  // namespace fpmath::fuzz
