// A library's file for another processor: what it defines, and how a program is built with it.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/subject/cross/server_source.h"
#include "fpmath/utils/subject/cross/target.h"
#include "fpmath/utils/subject/native/cpp_symbols.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/macros.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// A shared object, an archive, or a C or C++ file. One thread at a time may use it.
class CrossFile {
 public:
  /// `path` is absolute, and `flags` are for a source file. Throws `Error` if a tool is missing or
  /// the file does not compile.
  CrossFile(const std::string& path, const CrossTarget& target,
            const std::vector<std::string>& flags);

  [[nodiscard]] bool is_source() const { return source_.has_value(); }
  /// The command that runs a program for the target, as reports give it.
  [[nodiscard]] std::string emulator() const;
  /// Its file, build, version, compiler and target.
  [[nodiscard]] const SubjectInfo& info() const { return info_; }

  /// The functions that it exports, sorted.
  [[nodiscard]] const std::vector<std::string>& exported() const { return exported_; }
  /// Whether a program that includes the source file would not get an export by this name, but a
  /// macro, or a function that is static, inline or of C++.
  [[nodiscard]] bool hides(const std::string& name);
  /// An export that has this name in the vector function ABI, or an empty string.
  [[nodiscard]] std::string vector_form(const std::string& name) const;
  /// Empty for a source file.
  [[nodiscard]] const CppSymbols& cpp_functions() const { return cpp_symbols_; }
  /// The type of an export, if DWARF tells. `server` is one that `build_server` gave for it.
  [[nodiscard]] std::optional<Prototype> type_of(const std::string& symbol,
                                                 std::span<const std::string> server);

  /// A function type, as the target's compiler reads it. Throws `Error` if it is none.
  [[nodiscard]] Prototype parsed(const std::string& type) const;

  /// The command that serves these exports. It holds until this process ends. Throws `Error`.
  [[nodiscard]] std::vector<std::string> build_server(
      std::span<const ServedFunction> functions) const;
  /// A shell command that builds repeat.c, which calls `symbol`, and runs it.
  [[nodiscard]] std::string repeat_command(const std::string& symbol) const;

 private:
  /// A command that removes from an Arm object the note of its processor; empty for other targets.
  /// Code for a Cortex-M runs in a program for Linux, but with that note the link fails or is
  /// wrong.
  [[nodiscard]] std::vector<std::string> attribute_remover(const std::string& object) const;

  const CrossTarget& target_;
  std::vector<std::string> compiler_;
  std::vector<std::string> runner_;
  std::optional<SourceFile> source_;
  std::optional<Macros> macros_;
  std::set<std::string> defined_in_source_;
  /// Empty for an archive.
  std::string shared_object_;
  SubjectInfo info_;
  std::vector<std::string> exported_;
  CppSymbols cpp_symbols_;
  std::optional<DebugInfo> debug_info_;
  std::string debug_info_is_for_;
};

}  // namespace fpmath::inline subject
