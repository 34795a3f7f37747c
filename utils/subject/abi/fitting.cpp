#include "fpmath/utils/subject/abi/fitting.h"

#include <algorithm>
#include <string>

namespace fpmath::inline subject {
namespace {

/// Whether numbers of `type` are declared as the integers that hold their encodings.
bool holds_encodings(const DeclaredType& declared, Type type) {
  if (type.is_integer() || type.width() > 16 || !declared.is_integer()) return false;
  // The elements of __m256i are whatever its user takes them for.
  if (declared.vector_bytes != 0) return true;
  // A caller must extend a signed integer, and these calls extend with zeros.
  return declared.bytes == type.bytes() &&
         (declared.pointer || declared.kind == DeclaredType::Kind::unsigned_integer);
}

bool holds(const DeclaredType& declared, const Parameter& wanted) {
  const Type type = wanted.type;
  if (declared.complex != wanted.complex) return false;
  if (type.is_integer()) {
    // A caller extends a narrow integer by its sign or with zeros, so it must know which.
    const bool is_unsigned = declared.kind == DeclaredType::Kind::unsigned_integer;
    return declared.is_integer() && declared.bytes == type.bytes() &&
           (type.bytes() >= 4 || is_unsigned == type.is_unsigned());
  }
  return holds_encodings(declared, type) ||
         (declared.kind == DeclaredType::Kind::floating && declared.format == type.format());
}

/// The declared types beside the signature's, the returned one first; nothing if their numbers
/// differ.
std::vector<std::pair<DeclaredType, Parameter>> paired(const Signature& signature,
                                                       const Prototype& prototype) {
  std::vector<std::pair<DeclaredType, Parameter>> pairs;
  if (prototype.parameters.size() != signature.parameters().size()) return pairs;
  if (const auto& returned = signature.returned()) {
    pairs.emplace_back(prototype.returned, *returned);
  } else if (prototype.returned.kind != DeclaredType::Kind::nothing) {
    return pairs;
  }
  for (std::size_t i = 0; i < prototype.parameters.size(); ++i) {
    pairs.emplace_back(prototype.parameters[i], signature.parameters()[i]);
  }
  return pairs;
}

std::optional<Convention> direct_convention(const Signature& signature,
                                            const Prototype& prototype) {
  const auto pairs = paired(signature, prototype);
  if (pairs.empty() || prototype.returned.pointer) return std::nullopt;
  Convention convention{.vector_bytes = prototype.returned.vector_bytes};
  for (const auto& [declared, wanted] : pairs) {
    if (declared.pointer || !holds_encodings(declared, wanted.type)) continue;
    if (wanted.type == FormatId::binary16) convention.binary16 = NarrowRegister::integer;
    if (wanted.type == FormatId::bfloat16) convention.bfloat16 = NarrowRegister::integer;
  }
  for (const auto& [declared, wanted] : pairs) {
    if (!holds(declared, wanted) || declared.vector_bytes != convention.vector_bytes) return {};
    if (wanted.passing != Parameter::Passing::value) {
      if (!declared.pointer) return {};
    } else if (declared.pointer) {
      if (!declared.constant) return {};
      convention.by_reference = true;
    } else if (convention.passes_encoding(wanted.type) != holds_encodings(declared, wanted.type)) {
      return {};
    }
  }
  if (convention.by_reference &&
      !std::ranges::all_of(prototype.parameters, &DeclaredType::pointer)) {
    return {};
  }
  const std::size_t bytes = convention.vector_bytes;
  const bool takes_vectors = signature.is_plain() && signature.arguments().size() <= 3 &&
                             (bytes == 16 || bytes == 32 || bytes == 64);
  return bytes == 0 || takes_vectors ? std::optional(convention) : std::nullopt;
}

/// Gives the integers their roles: one length, a length after each pointer as in spans, or a
/// length and a stride after each pointer as in BLAS.
bool assign_integers(std::vector<ArrayParameter>& parameters) {
  using enum ArrayParameter::Role;
  const auto integers = std::ranges::count(parameters, length, &ArrayParameter::role);
  const auto arrays = std::ranges::count(parameters, array, &ArrayParameter::role);
  std::vector<ArrayParameter*> followers;
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    if (parameters[i].role == length && parameters[i - 1].role == array) {
      followers.push_back(&parameters[i]);
    }
  }
  if (integers + arrays != std::ssize(parameters))
    return integers == 0 && arrays + 1 == std::ssize(parameters);
  if (integers == 1) return true;
  if (std::ssize(followers) != arrays || integers > arrays + 1) return false;
  if (integers > arrays) {
    for (ArrayParameter* follower : followers) follower->role = stride;
  }
  return true;
}

std::optional<Convention> array_convention(const Signature& signature, const Prototype& prototype) {
  using enum ArrayParameter::Role;
  const DeclaredType& returned = prototype.returned;
  const bool returns_status = returned.pointer || returned.kind == DeclaredType::Kind::nothing ||
                              (returned.is_integer() && returned.vector_bytes == 0);
  const Type element = signature.arguments()[0];
  const auto is_element = [&](Type type) { return type == element; };
  if (!returns_status || prototype.parameters.size() > most_array_parameters ||
      !std::ranges::all_of(signature.arguments(), is_element) ||
      std::ranges::any_of(signature.parameters(), &Parameter::complex)) {
    return {};
  }

  Convention convention;
  std::size_t read_only = 0;
  std::size_t writable = 0;
  const std::vector<Type>& results = signature.results();
  for (const DeclaredType& declared : prototype.parameters) {
    if (declared.vector_bytes != 0) return {};
    const bool holds_results = !declared.constant && std::ranges::all_of(results, [&](Type type) {
      return holds(declared, {type});
    });
    const bool holds_arguments = holds(declared, {element});
    if (declared.pointer && (holds_results || holds_arguments)) {
      convention.arrays.push_back({array, holds_results});
      ++(holds_results ? writable : read_only);
    } else if (declared.is_integer() && declared.bytes >= 2 &&
               (!declared.pointer || declared.constant)) {
      convention.arrays.push_back({declared.pointer ? length_pointer : length});
    } else {
      return {};
    }
  }
  const std::size_t arity = signature.arguments().size();
  const bool apart = read_only + writable == arity + results.size() && read_only <= arity;
  const bool in_place = read_only + writable == arity && writable == 1 && results.size() == 1 &&
                        results[0] == element;
  if ((!apart && !in_place) || !assign_integers(convention.arrays)) return {};
  return convention;
}

/// A pair's two numbers may be returned, or stored through pointers, in any order.
std::optional<Convention> pair_convention(const Signature& signature, Prototype prototype) {
  std::size_t halves = 0;
  const auto spelled = [&](DeclaredType& type) {
    if (type.kind == DeclaredType::Kind::nothing && !type.pointer) return std::string("void");
    if (type.kind == DeclaredType::Kind::pair)
      type.kind = DeclaredType::Kind::floating, type.complex = true;
    halves += type.complex ? 2 : 1;
    return std::string(type.complex ? "complex R" : "R");
  };
  const auto is_result = [](const DeclaredType& type) { return type.pointer && !type.constant; };
  const auto pointers = std::ranges::count_if(prototype.parameters, is_result);
  if (prototype.parameters.size() != signature.arguments().size() + pointers) return std::nullopt;
  std::string text = spelled(prototype.returned) + '(';
  // A lone pointer is to an array of both.
  const bool is_array = halves == 0 && pointers == 1;
  for (DeclaredType& type : prototype.parameters) {
    if (is_result(type) && is_array) type.complex = true;
    text += (is_result(type) ? spelled(type) + '*' : "T") + ',';
  }
  text.back() = ')';
  if (halves != 2) return std::nullopt;
  auto convention =
      direct_convention(signature_of_halves(signature, {.halves_prototype = text}), prototype);
  if (convention) convention->halves_prototype = text;
  return convention;
}

}  // namespace

std::optional<Convention> convention_for(const Signature& signature, const Prototype& prototype) {
  if (signature.results()[0].is_pair()) return pair_convention(signature, prototype);
  if (auto convention = direct_convention(signature, prototype)) return convention;
  return array_convention(signature, prototype);
}

}  // namespace fpmath::inline subject
