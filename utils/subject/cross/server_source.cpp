#include "fpmath/utils/subject/cross/server_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <vector>

#include "fpmath/utils/subject/program/protocol.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline subject {
namespace {

constexpr std::string_view server_text =
#include "server_text.inc"
    ;

// Not every compiler has the 16-bit formats. They travel in the low half of a float's register, and
// RISC-V wants the rest of it to be ones.
constexpr std::string_view loop_helpers =
    R"(#define COMPLEX(T) union { T parts[2]; T _Complex whole; }
#define TO_HALF(x) (union { uint32_t bits; float value; }){0xffff0000U | (x)}.value
#define FROM_HALF(x) (uint16_t)(union { float value; uint32_t bits; }){x}.bits
typedef struct { float hi, lo; } FloatPair;
typedef struct { double hi, lo; } DoublePair;
)";

/// Writes the C that calls functions of one signature.
class LoopWriter {
 public:
  LoopWriter(const ServedFunction& function, DataModel model)
      : signature_(function.operation.signature),
        integer_halves_(function.integer_halves),
        model_(model),
        columns_(signature_.arguments()) {
    std::ranges::copy(signature_.results(), std::back_inserter(columns_));
  }

  [[nodiscard]] std::string declaration(std::string_view name) const {
    std::vector<std::string> parameters;
    for (const Parameter& one : signature_.parameters()) parameters.push_back(type_of(one));
    const std::optional<Parameter>& returned = signature_.returned();
    return fmt::format("{} {}({})", returned ? type_of(*returned) : "void", name,
                       fmt::join(parameters, ", "));
  }

  [[nodiscard]] std::string loop(std::size_t number) const {
    std::string text = fmt::format(
        "static void loop_{}(Function function, void* const* columns, uint32_t i, uint32_t end) "
        "{{\n  typedef {};\n",
        number, declaration("Typed"));
    for (std::size_t k = 0; k < columns_.size(); ++k)
      text += fmt::format("  {0}* const c{1} = columns[{1}];\n", stored(columns_[k]), k);
    std::string body = statement();
    std::string checks;
    for (std::size_t k = first_by_pointer(); k < columns_.size(); ++k) {
      text += fmt::format("  Guarded place{0};\n  {1}* const r{0} = guarded_number(&place{0});\n",
                          k, stored(columns_[k]));
      body += fmt::format("\n    c{0}[i] = *r{0};", k);
      checks += fmt::format("  check_guards(&place{0}, sizeof *r{0});\n", k);
    }
    return text + fmt::format("  for (; i < end; ++i) {{\n    {}\n  }}\n{}}}\n\n", body, checks);
  }

  /// The members of an `Entry` from `types` to `sizes`.
  [[nodiscard]] std::string layout() const {
    std::vector<std::size_t> sizes;
    std::ranges::transform(columns_, std::back_inserter(sizes), &Type::bytes);
    return fmt::format("\"{}\", {}, {{{}}}", protocol::types_text(signature_),
                       signature_.arguments().size(), fmt::join(sizes, ", "));
  }

 private:
  [[nodiscard]] static bool is_half(Type type) { return type.width() == 16 && !type.is_integer(); }
  [[nodiscard]] bool goes_as_float(Type type) const { return is_half(type) && !integer_halves_; }
  [[nodiscard]] std::string stored(Type type) const {
    if (type.is_pair()) return type.format() == FormatId::binary32 ? "FloatPair" : "DoublePair";
    return is_half(type) ? "uint16_t" : model_.c_name(type);
  }
  [[nodiscard]] std::string passed(Type type) const {
    return goes_as_float(type) ? "float" : stored(type);
  }
  [[nodiscard]] std::string type_of(const Parameter& parameter) const {
    using enum Parameter::Passing;
    if (parameter.passing == value)
      return passed(parameter.type) + (parameter.complex ? " _Complex" : "");
    return (parameter.passing == const_pointer ? "const " : "") + stored(parameter.type) + '*';
  }

  [[nodiscard]] std::string load(std::size_t k) const {
    return goes_as_float(columns_[k]) ? fmt::format("TO_HALF(c{}[i])", k)
                                      : fmt::format("c{}[i]", k);
  }
  [[nodiscard]] std::string store(std::size_t k, const std::string& value) const {
    return fmt::format("c{}[i] = {};", k,
                       goes_as_float(columns_[k]) ? "FROM_HALF(" + value + ')' : value);
  }

  /// The first column of those results that are not returned.
  [[nodiscard]] std::size_t first_by_pointer() const {
    const std::optional<Parameter>& returned = signature_.returned();
    return signature_.arguments().size() + (!returned ? 0 : returned->complex ? 2 : 1);
  }

  [[nodiscard]] std::string statement() const {
    const std::optional<Parameter>& returned = signature_.returned();
    const std::size_t first_result = signature_.arguments().size();
    std::size_t argument = 0;
    std::size_t result = first_by_pointer();
    std::vector<std::string> values;
    for (const Parameter& parameter : signature_.parameters()) {
      if (parameter.passing == Parameter::Passing::result_pointer) {
        values.push_back(fmt::format("unwritten(r{0}, sizeof *r{0})", result++));
      } else if (parameter.passing == Parameter::Passing::const_pointer) {
        values.push_back(fmt::format("&c{}[i]", argument++));
      } else if (parameter.complex) {
        values.push_back(fmt::format("(COMPLEX({})){{{{{}, {}}}}}.whole", passed(parameter.type),
                                     load(argument), load(argument + 1)));
        argument += 2;
      } else {
        values.push_back(load(argument++));
      }
    }
    const std::string call = fmt::format("((Typed*)function)({})", fmt::join(values, ", "));
    if (!returned) return call + ';';
    if (!returned->complex) return store(first_result, call);
    return fmt::format("const COMPLEX({}) y = {{.whole = {}}};\n    {}\n    {}",
                       passed(returned->type), call, store(first_result, "y.parts[0]"),
                       store(first_result + 1, "y.parts[1]"));
  }

  const Signature& signature_;
  bool integer_halves_;
  DataModel model_;
  std::vector<Type> columns_;
};

/// Keeps a table from being compiled where its `long` or `long double` is another type.
std::string model_assertions(std::span<const ServedFunction> functions, DataModel model) {
  const auto any_differs_in = [&](DataModel other) {
    return std::ranges::any_of(functions, [&](const ServedFunction& one) {
      const Operation named = find_operation(one.operation.name());
      return in_model(named, other).signature != in_model(named, model).signature;
    });
  };
  const bool is_narrow = model.long_double == FormatId::binary64;
  std::string text;
  if (any_differs_in({model.long_double, !model.narrow_long}))
    text += fmt::format("_Static_assert(sizeof(long) == {}, OTHER_TARGET);\n",
                        model.narrow_long ? 4 : 8);
  if (any_differs_in({is_narrow ? FormatId::binary128 : FormatId::binary64, model.narrow_long}))
    text += fmt::format("_Static_assert(LDBL_MANT_DIG == {}, OTHER_TARGET);\n",
                        layout_of(model.long_double).precision);
  return text.empty()
             ? ""
             : "#define OTHER_TARGET \"this table was written for another --target\"\n" + text;
}

}  // namespace

std::string server_source(std::span<const ServedFunction> functions, DataModel model,
                          Binding binding) {
  const bool is_linked = binding == Binding::linked;
  std::vector<std::pair<Signature, bool>> forms;
  std::set<std::string> declared;
  std::string declarations;
  std::string loops;
  std::string entries;
  for (const ServedFunction& function : functions) {
    const std::string& symbol = function.symbol;
    const LoopWriter writer(function, model);
    const std::pair form(function.operation.signature, function.integer_halves);
    const std::size_t number = std::ranges::find(forms, form) - forms.begin();
    if (number == forms.size()) {
      forms.push_back(form);
      loops += writer.loop(number);
    }
    if (is_linked && declared.insert(symbol).second)
      declarations += writer.declaration(symbol) + ";\n";
    entries += fmt::format("    {{\"{}\", {}, loop_{}, {}}},\n", symbol, writer.layout(), number,
                           is_linked ? "(Function)" + symbol : "0");
  }
  constexpr std::string_view mark = "// TABLE\n";
  const std::size_t place = server_text.find(mark);
  FPMATH_ASSERT(!functions.empty() && place != std::string_view::npos);
  return fmt::format(
      "{}{}{}{}\n{}\n{}static const struct Entry table[] = "
      "{{\n{}}};\n{}",
      is_linked ? "" : "#define FPMATH_DLOPEN\n", server_text.substr(0, place),
      model_assertions(functions, model), loop_helpers, declarations, loops, entries,
      server_text.substr(place + mark.size()));
}

}  // namespace fpmath::inline subject
