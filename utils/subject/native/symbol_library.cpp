#include "fpmath/utils/subject/native/symbol_library.h"

#include <algorithm>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/subject/abi/array_call.h"
#include "fpmath/utils/subject/abi/fitting.h"
#include "fpmath/utils/subject/abi/symbol_forms.h"
#include "fpmath/utils/subject/abi/trials.h"
#include "fpmath/utils/subject/native/builds.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/subject/native/source_file.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/packing.h"

namespace fpmath::inline subject {
namespace {

/// An array's tail may be as long as a vector of 64 bytes, less one.
constexpr std::size_t lanes_of_arrays = 16;

/// Whether it leaves open what the function takes, as `void*` does.
bool is_opaque(const Prototype& prototype) {
  return std::ranges::any_of(prototype.parameters, [](const DeclaredType& type) {
    using enum DeclaredType::Kind;
    return type.kind == other || type.kind == pair || type.kind == nothing;
  });
}

/// Fills in what only a call of the function can tell. Later workers make no such call.
void try_out(Convention& convention, const Signature& signature, void* entry,
             const std::string& symbol) {
  if (convention.arrays.empty() && convention.vector_bytes == 0) return;
  const auto fits = [&](const VectorIsa& isa) {
    return isa.bytes >= convention.vector_bytes && isa.is_present();
  };
  if (std::ranges::none_of(vector_isas(), fits)) {
    throw Error("{} takes vectors of {} bytes, which this processor lacks", symbol,
                convention.vector_bytes);
  }
  const std::string found =
      found_once(fmt::format("trial of {} as {}", symbol, signature.declaration()), [&] {
        const Preparing a_call_may_hang(false);
        const bool in_memory = returns_in_memory(entry, convention.vector_bytes);
        if (!in_memory && reads_vectors_from_stack(entry, convention.vector_bytes)) {
          throw Error(
              "{} takes vectors of {} bytes on the stack and returns one in registers, which "
              "no ABI does: compile its whole file with {}",
              symbol, convention.vector_bytes,
              convention.vector_bytes == 32 ? "-mavx" : "-mavx512f");
        }
        return packed(assign_columns(signature, entry, convention.arrays), in_memory);
      });
  std::tie(convention.arrays, convention.vectors_in_memory) =
      unpacked<std::vector<ArrayParameter>, bool>(found);
}

}  // namespace

SymbolLibrary::SymbolLibrary(const std::string& spec, const SharedObject& object,
                             std::string symbol, std::string signature)
    : info{.library = spec,
           .file = object.path(),
           .build_id = build_id_of(object.path()),
           .dependencies = object.dependencies(),
           .target = scalar_target(),
           .load_effect = load_effect()},
      symbols_for([](const Operation& operation) { return std::vector{operation.name()}; }),
      find([object](const std::string& name) { return object.find(name); }),
      functions([object] { return defined_functions(object.path(), true); }),
      type_of([object, debug = std::optional<DebugInfo>()](const std::string& name,
                                                           void* entry) mutable {
        if (!debug) debug.emplace(object.path());
        return debug->function(name, object.offset_of(entry));
      }),
      file_with_lines([object] { return object.path(); }),
      object_(object),
      symbol_(std::move(symbol)),
      signature_(std::move(signature)) {}

std::vector<std::string> SymbolLibrary::candidates(const Operation& operation) const {
  return symbol_.empty() ? symbols_for(operation)
                         : std::vector{symbol_from(symbol_, operation.name())};
}

bool SymbolLibrary::has(const Operation& operation) const {
  if (std::ranges::any_of(candidates(operation), find)) return true;
  // What cannot be called is not passed over: `subject` says why.
  if (!otherwise) return cpp_namesake(operation) != nullptr;
  if (defined_as(operation).empty()) return false;
  try {
    return otherwise(operation) != nullptr;
  } catch (const Error&) {
    return true;
  }
}

bool SymbolLibrary::is_versioned(const std::string& symbol) const {
  if (!versioned) return false;
  if (!versioned_) {
    versioned_ = unpacked<std::vector<std::string>>(
        found_once("versioned functions", [&] { return packed(versioned()); }));
  }
  return std::ranges::count(*versioned_, symbol) > 0;
}

const CppSymbol* SymbolLibrary::cpp_namesake(const Operation& operation) const {
  const std::vector<std::string> names = candidates(operation);
  if (is_compiled() || !is_path(info.library) || names.empty()) return nullptr;
  if (!cpp_symbols_) cpp_symbols_ = cpp_symbols(functions());
  return find_namesake(*cpp_symbols_, names[0], operation);
}

Exports SymbolLibrary::exports() const {
  Exports all;
  for (const std::string& symbol : functions()) all[symbol];
  if (otherwise) {
    for (const Operation& operation : all_operations()) {
      const std::string symbol = defined_as(operation);
      if (!symbol.empty() && !all.contains(symbol) && !has(operation)) all[symbol];
    }
    for (const NamedFormula& formula : named_formulas()) {
      for (const FormatId format : all_formats) {
        const auto named =
            find_formula(fmt::format("{}{}", formula.name, layout_of(format).suffix));
        if (named && !defined_as(*named).empty()) all[defined_as(*named)];
      }
    }
  }
  for (const Operation& operation : all_operations()) {
    for (const Operation& output : operation.outputs()) {
      const std::vector<std::string> names = candidates(output);
      const auto found = std::ranges::find_if(names, find);
      const auto called = found != names.end() ? all.find(*found) : all.end();
      if (called != all.end() && called->second.empty()) called->second = operation.name();
    }
  }
  return all;
}

Error SymbolLibrary::absence_of(const Operation& operation, const std::string& symbol) const {
  if (const CppSymbol* cpp = cpp_namesake(operation))
    return only_in_cpp(info.library, symbol, operation, *cpp);
  // A name that the user did not spell has no slip in it, and another function is no substitute.
  std::vector<std::string> near;
  if (!symbol_.empty() || is_path(info.library)) near = functions();
  if (symbol == operation.name()) {
    std::erase_if(near, [](const std::string& other) {
      return std::ranges::count(all_operations(), other, &Operation::name) > 0;
    });
  }
  return Error("{} has no symbol '{}'{}", info.library, symbol, suggestion(symbol, near));
}

BatchFunction SymbolLibrary::kernel_of_parts(const Operation& operation, const std::string& symbol,
                                             Convention convention) const {
  convention.results = Convention::Results::as_declared;
  std::array<BatchFunction, 2> parts;
  for (int k = 0; k < std::ssize(parts); ++k) {
    void* entry = find(frexp_part(symbol, k));
    if (entry == nullptr) throw absence_of(operation, frexp_part(symbol, k));
    parts.at(k) = kernel_for(signature_of_part(operation.signature, k), entry, convention);
  }
  return [parts](const Batch& batch) {
    for (std::size_t k = 0; k < parts.size(); ++k)
      parts[k]({batch.arguments, {batch.results[k]}, batch.count});
  };
}

std::unique_ptr<Subject> SymbolLibrary::subject(const Operation& named) const {
  const Operation older = named.older_form();
  Operation operation = predates_c23 && older.result_type().is_integer() ? older : named;
  const std::vector<std::string> names = candidates(operation);
  if (names.empty()) {
    const bool has_format = std::ranges::any_of(all_operations(), [&](const Operation& other) {
      return other.format == operation.format && has(other);
    });
    throw has_format ? Error("{} has no {}", info.library, operation.name())
                     : Error("{} has no {} functions", info.library, operation.type.format_name());
  }
  const auto found = std::ranges::find_if(names, find);
  if (found == names.end() || is_versioned(*found) || (otherwise && is_macro(named))) {
    if (const auto other = otherwise ? otherwise(named) : nullptr) return other->subject(named);
    if (found == names.end()) throw absence_of(operation, names.front());
    if (!is_versioned(*found))
      throw Error("a macro of {} turns '{}' into another library's function", info.library, *found);
    throw Error(
        "'{}' of {} has versions for several processors, among which its caller chooses; audit a "
        "function that calls it",
        *found, info.library);
  }
  void* entry = find(*found);
  SubjectInfo described = info;
  described.symbol = *found;
  if (!is_wrapped) described.entry_offset = object_.offset_of(entry);

  Linkage how = linkage;
  Convention& convention = how.convention;
  if (const std::optional<NamedForm> form = form_of_symbol(*found, operation)) {
    if (form->isa != nullptr && !form->isa->is_present())
      throw Error("{} needs {}, which this processor lacks", *found, form->isa->name);
    if (form->isa != nullptr) described.target = form->isa->name;
    convention = form->convention;
  } else if (is_path(info.library) || !symbol_.empty()) {
    convention = checked_convention(operation, entry, described);
  }
  const Signature& signature = operation.signature;
  const bool on_arrays = !convention.arrays.empty();
  const std::size_t lanes =
      on_arrays
          ? lanes_of_arrays
          : std::max<std::size_t>(convention.vector_bytes / signature.arguments()[0].bytes(), 1);
  const bool apart = convention.results == Convention::Results::apart;
  if (apart) described.symbol = frexp_part(*found, operation.result_index());
  auto subject = std::make_unique<CpuSubject>(
      operation, described,
      object_.sharing_errno(apart ? kernel_of_parts(operation, *found, convention)
                                  : kernel_for(signature, entry, convention)),
      lanes, how,
      on_arrays ? bare_array_kernel(signature, entry, convention.arrays) : BatchFunction());
  if (is_path(info.library)) subject->watch(object_.static_memory());
  const auto kernel_at = [signature, convention, on_arrays](void* copy) {
    return on_arrays ? bare_array_kernel(signature, copy, convention.arrays)
                     : kernel_for(signature, copy, convention);
  };
  if (!apart) subject->set_code({entry, kernel_at, file_with_lines});
  return subject;
}

Convention SymbolLibrary::checked_convention(Operation& operation, void* entry,
                                             SubjectInfo& described) const {
  const auto fit = [&](const Prototype& prototype) {
    auto convention = convention_for(operation.signature, prototype);
    if (convention) return convention;
    convention = convention_for(operation.older_form().signature, prototype);
    if (convention) operation = operation.older_form();
    return convention;
  };
  const auto refusal = [&](const std::string& source, const Prototype& prototype) {
    return Error("{} is {}, but {} is {}, or the same {}", source, prototype.text, operation.name(),
                 operation.signature.declaration(),
                 operation.result_type().is_pair() ? "through pointers" : "on vectors or arrays");
  };
  const std::string function = fmt::format("'{}' of {}", described.symbol, info.library);
  std::optional<Prototype> known = type_of(described.symbol, entry);
  if (known) name_complex_formats(*known, entry);
  std::optional<Convention> convention = known ? fit(*known) : std::nullopt;
  if (known && !convention) {
    const bool may_differ = known->of_alias || (is_opaque(*known) && !signature_.empty());
    if (!may_differ) throw refusal(function, *known);
  }

  if (!signature_.empty()) {
    Prototype given = parse_prototype(signature_);
    name_complex_formats(given, entry);
    const std::optional<Convention> asked = fit(given);
    if (!asked) throw refusal("--signature", given);
    if (!convention) {
      known = given;
      convention = asked;
    } else if (asked->vector_bytes != convention->vector_bytes ||
               asked->arrays.size() != convention->arrays.size()) {
      throw Error("--signature is {}, but {} is {}", given.text, function, known.value().text);
    }
  }
  if (!convention) {
    if (is_older_fromfp(operation, entry)) operation = operation.older_form();
    described.signature = operation.signature.declaration();
    described.signature_assumed = true;
    return linkage.convention;
  }
  if (!signature_.empty() || convention->vector_bytes != 0 || !convention->arrays.empty()) {
    described.signature = known.value().text;
  }
  if (!convention->arrays.empty()) described.signature += " at many lengths and alignments";
  try_out(*convention, operation.signature, entry, described.symbol);
  return *convention;
}

}  // namespace fpmath::inline subject
