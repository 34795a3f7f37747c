#pragma once

#include <CLI/App.hpp>
#include <set>
#include <string>
#include <vector>

#include "fpmath/utils/conform/demands.h"
#include "fpmath/utils/oracle/functions/data_model.h"
#include "fpmath/utils/subject/selection.h"
#include "fpmath/utils/subject/symbol_choices.h"

namespace fpmath {

/// The options that say what to test: --lib, --symbol, --signature, --cflags and so on.
class SubjectOptions {
 public:
  /// This object must stay where it is until the command line is parsed.
  void add_to(CLI::App& command);

  /// Lets --cflags, --python and --signature apply to no library, where they may be for another.
  void allow_unused_options() { refuses_unused_ = false; }

  /// Lets --lib be cuda:FILE.c, whose plain calls run the host's build of the file.
  void allow_ported_files() { takes_ported_files_ = true; }

  /// Whether --lib was given.
  [[nodiscard]] bool names_library() const { return !specs_.empty(); }

  /// That of the first library that is for another processor, or else this machine's.
  [[nodiscard]] DataModel data_model() const;

  struct Opened {
    std::vector<std::string> specs;
    std::vector<std::unique_ptr<Library>> libraries;
    SymbolChoices symbols;
  };
  /// Loads each library once. `functions` are as for `select`.
  [[nodiscard]] Opened open(const std::vector<std::string>& functions) const;

  /// Loads the libraries; for "all", a file's variants too. See `select_subjects`.
  [[nodiscard]] Selection select(const std::vector<std::string>& functions,
                                 const std::vector<std::string>& formats = {}) const;

  /// The libraries of a selection of `functions` that report errors through errno. It is asked of
  /// all their functions, in workers of their own.
  [[nodiscard]] std::set<std::string> errno_users(const Selection& selection,
                                                  const std::vector<std::string>& functions) const;

 private:
  [[nodiscard]] std::unique_ptr<Library> open_one(const std::string& spec,
                                                  const std::string& symbol) const;
  /// Opens the variants that "all" brings in. The result has no subjects, only what is left out.
  [[nodiscard]] Selection add_variants(Opened& opened) const;
  /// Throws `Error` unless that library, or a variant that was added for it, is in the selection.
  void require_subject_of(const std::string& named, const Selection& selection,
                          bool some_formats) const;
  /// `SubjectInfo::arguments`.
  [[nodiscard]] std::vector<std::string> arguments_for(const SubjectInfo& info,
                                                       const std::string& symbol,
                                                       bool compiled) const;

  std::vector<std::string> specs_;
  std::vector<std::string> symbols_;
  std::string flags_;
  std::string python_;
  std::string target_;
  LibraryOptions library_;
  bool refuses_unused_ = true;
  bool takes_ported_files_ = false;
};

/// --target.
void add_target_option(CLI::App& command, std::string& target);

/// --results, after `SubjectOptions::add_to`.
CLI::Option* add_results_option(CLI::App& command, std::string& path);

CLI::Option* add_errno_option(CLI::App& command, ErrnoPolicy& policy);

/// --format, with a list of formats.
void add_format_option(CLI::App& command, std::vector<std::string>& formats);

}  // namespace fpmath
