#include "fpmath/utils/subject/program/protocol.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfenv>
#include <charconv>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject::protocol {
namespace {

static_assert(sizeof(Head) == 16 && sizeof(DeviceCall) == 72);

std::string type_list(const std::vector<Type>& types) {
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const Type type : types) names.emplace_back(type.format_name());
  return fmt::format("{}", fmt::join(names, ","));
}

/// From the protocol's lowest bit on.
constexpr std::array flag_order{FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};

}  // namespace

std::uint8_t flags_to_send(int flags) {
  int sent = flags & changed_control;
  for (std::size_t k = 0; k < flag_order.size(); ++k)
    sent |= (flags & flag_order[k]) != 0 ? 1 << k : 0;
  return sent;
}

std::uint8_t received_flags(std::uint8_t sent) {
  int flags = sent & changed_control;
  for (std::size_t k = 0; k < flag_order.size(); ++k) flags |= (sent >> k & 1) * flag_order[k];
  return flags;
}

std::string types_text(const Signature& signature) {
  return type_list(signature.arguments()) + ' ' + type_list(signature.results());
}

std::array<std::string, 2> selected_names(const Operation& operation, const std::string& symbol) {
  const std::string bare = symbol_from(symbol, operation.function->name);
  const bool has_no_other = !symbol.empty() && spells_formula(operation.name());
  return {bare, has_no_other ? bare : symbol_from(symbol, operation.name())};
}

std::string selection_text(const Operation& operation, const std::string& symbol) {
  const auto [bare, c_name] = selected_names(operation, symbol);
  return fmt::format("{} {} {}", bare, types_text(operation.signature), c_name);
}

Description::Description(std::string_view text) {
  for (const std::string& line : split_words(text, "\r\n")) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos) values_[line.substr(0, equals)] = line.substr(equals + 1);
  }
}

std::string Description::value(const std::string& key) const {
  const auto found = values_.find(key);
  return found != values_.end() ? found->second : "";
}

std::size_t Description::longest_call() const {
  const std::string text(trimmed(value("batch")));
  if (text.empty()) return longest_batch;
  std::size_t count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count == 0)
    throw Error("the program's 'batch={}' is no number of inputs", excerpt(text));
  return std::min(count, longest_batch);
}

Dependencies Description::dependencies() const {
  constexpr std::string_view prefix = "build of ";
  Dependencies found;
  for (const auto& [key, build] : values_) {
    if (key.starts_with(prefix)) found[key.substr(prefix.size())] = build;
  }
  return found;
}

bool Description::offers(std::string_view word) const {
  return std::ranges::count(split_words(value("offers"), ", "), word) > 0;
}

}  // namespace fpmath::inline subject::protocol
