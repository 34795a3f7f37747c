// What becomes of each function that a library exports.
#pragma once

#include <map>
#include <set>

#include "fpmath/utils/subject/selection.h"

namespace fpmath::inline subject {

struct SurveyedExport {
  std::string symbol;
  /// The C name that it can be tested as, if any.
  std::string function{};
  /// The variant that tests it, such as ":avx2", if that is not the library as it was opened.
  std::string variant{};
  /// Why it cannot be tested, such as "it takes a string"; otherwise empty.
  std::string reason{};
  /// If it cannot be tested, but its symbol is that of a known function: which.
  std::string namesake{};
};

/// In the order of `Library::exports`.
[[nodiscard]] std::vector<SurveyedExport> survey(const Library& library);

/// What testing all of a library takes, and leaves out.
struct WholeLibrary {
  /// The variants of a file that is named without one are tested too, if `with_variants`.
  WholeLibrary(const std::string& spec, const Library& library, bool with_variants);

  /// The further libraries, and the C names of the functions to test in each.
  std::map<std::string, std::set<std::string>> variants;
  /// The known functions that a file defines in a form that cannot be called.
  std::vector<LeftOut> uncalled;
  /// A line on the exports that are left out; empty if there are none.
  std::string note;
};

/// A library that has only those of its functions.
[[nodiscard]] std::unique_ptr<Library> limited_to(std::set<std::string> functions,
                                                  std::unique_ptr<Library> library);

}  // namespace fpmath::inline subject
