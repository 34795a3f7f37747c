#pragma once

#include <functional>

#include "fpmath/utils/subject/abi/prototype.h"
#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/subject/native/cpp_symbols.h"
#include "fpmath/utils/subject/native/reproducer.h"
#include "fpmath/utils/subject/native/shared_object.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {

/// Native code whose functions are found by their symbols.
class SymbolLibrary final : public Library {
 public:
  SymbolLibrary(const std::string& spec, const SharedObject& object, std::string symbol,
                std::string signature = "");

  [[nodiscard]] bool is_compiled() const override { return !info.compiler.empty(); }
  [[nodiscard]] bool has(const Operation& operation) const override;
  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& named) const override;
  [[nodiscard]] Exports exports() const override;
  [[nodiscard]] const SharedObject& object() const { return object_; }

  /// What all of its subjects share.
  SubjectInfo info;
  /// The symbols that may implement an operation, the preferred one first. By default, its C name.
  std::function<std::vector<std::string>(const Operation&)> symbols_for;
  /// A symbol's address, or null.
  std::function<void*(const std::string&)> find;
  /// The symbols of all its functions, sorted.
  std::function<std::vector<std::string>()> functions;
  /// Whether `fromfp` and its kin return integers, as they did before C23.
  bool predates_c23 = false;
  /// Whether the loaded object is fpmath's own, so that offsets in it say nothing of the user's
  /// file.
  bool is_wrapped = false;
  /// The type of the function with this symbol and address, if anything tells. By default, DWARF.
  std::function<std::optional<Prototype>(const std::string&, void*)> type_of;
  /// See `NativeCode`. By default, the loaded file.
  std::function<std::string()> file_with_lines;
  /// Another library that has the operation where no symbol of this one is what a call runs, or
  /// null. May throw `Error`.
  std::function<std::unique_ptr<Library>(const Operation&)> otherwise;
  /// The name under which its source seems to define the operation, exported or not; or nothing.
  std::function<std::string(const Operation&)> defined_as;
  /// Whether its source has a macro of the operation's name. Set with `otherwise`.
  std::function<bool(const Operation&)> is_macro;
  /// If set, its `versioned_functions`.
  std::function<std::vector<std::string>()> versioned;
  /// Its convention holds where nothing tells.
  Linkage linkage;

 private:
  [[nodiscard]] std::vector<std::string> candidates(const Operation& operation) const;
  [[nodiscard]] bool is_versioned(const std::string& symbol) const;
  /// A C++ function of a built file that has the operation's name, or null.
  [[nodiscard]] const CppSymbol* cpp_namesake(const Operation& operation) const;
  [[nodiscard]] Error absence_of(const Operation& operation, const std::string& symbol) const;
  /// The calls of SLEEF's two functions for `frexp`.
  [[nodiscard]] BatchFunction kernel_of_parts(const Operation& operation, const std::string& symbol,
                                              Convention convention) const;

  /// Checks the function's type, and notes it in `described`. Throws `Error` if it does not fit.
  [[nodiscard]] Convention checked_convention(Operation& operation, void* entry,
                                              SubjectInfo& described) const;

  SharedObject object_;
  std::string symbol_;
  /// `LibraryOptions::signature`.
  std::string signature_;
  mutable std::optional<std::vector<std::string>> versioned_;
  mutable std::optional<CppSymbols> cpp_symbols_;
};

}  // namespace fpmath::inline subject
