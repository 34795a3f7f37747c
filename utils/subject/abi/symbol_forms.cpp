#include "fpmath/utils/subject/abi/symbol_forms.h"

#include <algorithm>
#include <iterator>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {
namespace {

constexpr std::array<std::string_view, 4> sleef_classes{"u05", "u10", "u15", "u35"};
constexpr std::array<std::string_view, 2> frexp_parts{"frfrexp", "expfrexp"};

/// Whether these libraries may have it: it takes and gives floats or doubles, and `int`s that fit a
/// register. `isa` may be null.
bool has_such_forms(const Operation& operation, const VectorIsa* isa) {
  const FormatId format = operation.format;
  if ((format != FormatId::binary32 && format != FormatId::binary64) ||
      operation.argument_type() != format || operation.arity() > 3) {
    return false;
  }
  const auto fits = [&](const Parameter& parameter) {
    if (parameter.complex || parameter.passing == Parameter::Passing::const_pointer) return false;
    return parameter.type == format ||
           (parameter.type == Integer::int32 &&
            (isa == nullptr || isa->lanes(format) * sizeof(int) <= isa->integer_bytes));
  };
  const auto& returned = operation.signature.returned();
  return (!returned || fits(*returned)) &&
         std::ranges::all_of(operation.signature.parameters(), fits);
}

/// Such as _ZGVdN8vl4l4_. A `linear` pointer is to an array; any other is a vector of pointers.
std::string abi_prefix(const Operation& operation, const VectorIsa& isa, bool linear) {
  std::string text = fmt::format("_ZGV{}N{}", isa.abi_letter, isa.lanes(operation.format));
  for (const Parameter& parameter : operation.signature.parameters()) {
    const bool is_array = linear && parameter.passing != Parameter::Passing::value;
    text += is_array ? fmt::format("l{}", parameter.type.bytes()) : "v";
  }
  return text + '_';
}

NamedForm abi_form(const std::string& symbol, const Operation& operation) {
  for (const VectorIsa& isa : vector_isas()) {
    if (isa.abi_letter == 0 || !(operation.signature.is_plain() || has_such_forms(operation, &isa)))
      continue;
    for (const bool linear : {true, false}) {
      if (!symbol.starts_with(abi_prefix(operation, isa, linear))) continue;
      return {&isa,
              {.vector_bytes = isa.bytes, .pointer_vector_bytes = linear ? 0 : isa.integer_bytes}};
    }
  }
  throw Error("'{}' is not an unmasked vector form of {}, such as {}{}", symbol, operation.name(),
              abi_prefix(operation, vector_isas().front(), true), operation.name());
}

/// Sleef_expf8_u10avx2 names its instruction set; Sleef_expf8_u10 chooses one of that width.
const VectorIsa* sleef_isa(const std::string& symbol, const Operation& operation) {
  const char type = operation.format == FormatId::binary32 ? 'f' : 'd';
  const VectorIsa* found = nullptr;
  for (const VectorIsa& isa : vector_isas()) {
    const std::string lanes = fmt::format("{}{}_", type, isa.lanes(operation.format));
    if ((symbol + '_').find(lanes) == std::string::npos) continue;
    if (found == nullptr || symbol.ends_with(isa.sleef_suffix)) found = &isa;
  }
  // A vector symbol's stem ends in f or d and its lanes, unlike that of Sleef_exp2 or Sleef_j0.
  const std::string stem = symbol.substr(0, symbol.find('_', std::string_view("Sleef_").size()));
  const std::size_t letter = stem.find_last_not_of("0123456789");
  const bool has_lanes = letter + 1 < stem.size() && (stem[letter] == 'f' || stem[letter] == 'd') &&
                         !stem.ends_with(std::string{stem[letter], '1'});
  if (found == nullptr ? has_lanes : !has_such_forms(operation, found))
    throw Error("the lanes of '{}' do not fit {}", symbol, operation.name());
  return found;
}

}  // namespace

std::string Variant::text() const {
  return (accuracy.empty() ? "" : ':' + accuracy) +
         (isa == nullptr ? "" : fmt::format(":{}", isa->name));
}

Variant take_variant(LibraryName& name, bool abi_only) {
  Variant variant;
  std::vector<std::string> known;
  if (!abi_only) known.assign(sleef_classes.begin(), sleef_classes.end());
  for (const std::string& accuracy : known) {
    if (variant.accuracy.empty() && name.take(accuracy)) variant.accuracy = accuracy;
  }
  for (const VectorIsa& isa : vector_isas()) {
    if (abi_only && isa.abi_letter == 0) continue;
    known.emplace_back(isa.name);
    if (variant.isa == nullptr && name.take(isa.name)) variant.isa = &isa;
  }
  name.refuse_others(known);
  if (variant.isa != nullptr && !variant.isa->is_present())
    throw Error("this processor lacks {}", variant.isa->name);
  return variant;
}

std::vector<Variant> other_variants() {
  std::vector<Variant> variants{{nullptr, "u35"}};
  for (const char* accuracy : {"", "u35"}) {
    for (const VectorIsa& isa : vector_isas()) variants.push_back({&isa, accuracy});
  }
  return variants;
}

std::vector<std::string> abi_symbols(const Operation& operation, const Variant& variant) {
  std::vector<std::string> symbols;
  const VectorIsa* isa = variant.isa;
  if (isa == nullptr || isa->abi_letter == 0 || !has_such_forms(operation, isa)) return symbols;
  const std::string name =
      operation.name() + (variant.accuracy.empty() ? "" : '_' + variant.accuracy);
  symbols.push_back(abi_prefix(operation, *isa, true) + name);
  if (operation.signature.results().size() > 1)
    symbols.push_back(abi_prefix(operation, *isa, false) + name);
  return symbols;
}

std::vector<std::string> sleef_symbols(const Operation& operation, const Variant& variant) {
  std::vector<std::string> symbols;
  const VectorIsa* isa = variant.isa;
  if (!has_such_forms(operation, isa)) return symbols;
  const bool single = operation.format == FormatId::binary32;
  std::string stem = operation.function->name;
  if (stem == "frexp") {
    // sleef.h does not declare expfrexp for vectors of floats, and the symbols give 0.
    if (single && isa != nullptr) return symbols;
    stem = frexp_parts.at(operation.result_index());
  }
  stem += isa != nullptr ? fmt::format("{}{}", single ? 'f' : 'd', isa->lanes(operation.format))
          : single       ? "f"
                         : "";
  // erfc has only u15, and fmod no class.
  std::vector<std::string> classes{"u05", "u10", "u15", ""};
  if (!variant.accuracy.empty()) classes = {variant.accuracy};
  for (const std::string& one : classes) {
    const std::string suffix = one + std::string(isa != nullptr ? isa->sleef_suffix : "");
    symbols.push_back(fmt::format("Sleef_{}{}{}", stem, suffix.empty() ? "" : "_", suffix));
  }
  return symbols;
}

std::vector<std::string> usual_symbols(const Operation& operation, const Variant& variant) {
  std::vector<std::string> symbols;
  const auto add = [&](const Variant& one) {
    std::ranges::move(abi_symbols(operation, one), std::back_inserter(symbols));
    std::ranges::move(sleef_symbols(operation, one), std::back_inserter(symbols));
  };
  const bool is_default = variant.text().empty();
  if (is_default) symbols.push_back(operation.name());
  add(variant);
  for (auto isa = vector_isas().rbegin(); is_default && isa != vector_isas().rend(); ++isa) {
    if (isa->is_present()) add({&*isa});
  }
  return symbols;
}

std::vector<std::string> symbols_in_file(const Operation& operation, const std::string& pattern,
                                         const Variant& variant) {
  if (pattern.empty()) return usual_symbols(operation, variant);
  return {symbol_from(pattern, operation.name())};
}

std::string frexp_part(std::string symbol, int result_index) {
  const std::string_view other = frexp_parts.at(1 - result_index);
  if (const std::size_t at = symbol.find(other); at != std::string::npos)
    symbol.replace(at, other.size(), frexp_parts.at(result_index));
  return symbol;
}

std::optional<NamedForm> form_of_symbol(const std::string& symbol, const Operation& operation) {
  // These names tell nothing of pairs or of integers in place of numbers.
  if (operation.result_type().is_pair() || operation.type.is_integer()) return std::nullopt;
  if (symbol.starts_with("_ZGV")) return abi_form(symbol, operation);
  if (!symbol.starts_with("Sleef_")) return std::nullopt;
  const VectorIsa* isa = sleef_isa(symbol, operation);
  NamedForm form{isa, {.vector_bytes = isa != nullptr ? isa->bytes : 0}};
  if (operation.signature.results().size() == 1)
    return isa != nullptr ? std::optional(form) : std::nullopt;
  const bool apart = frexp_part(symbol, 0) != frexp_part(symbol, 1);
  if (!has_such_forms(operation, isa) || apart != (operation.function->name == "frexp") ||
      operation.arity() != 1) {
    throw Error("'{}' cannot give the results of {}", symbol, operation.name());
  }
  form.convention.results = apart ? Convention::Results::apart : Convention::Results::in_struct;
  return form;
}

}  // namespace fpmath::inline subject
