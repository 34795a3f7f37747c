#include "fpmath/utils/subject/native/survey.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/unsupported.h"
#include "fpmath/utils/subject/load_failure.h"
#include "fpmath/utils/subject/native/file_libraries.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

/// The symbols among `exported` that the variants call, and what becomes of each.
std::map<std::string, SurveyedExport> called_by_variants(const Exports& exported) {
  std::map<std::string, SurveyedExport> called;
  for (const Variant& variant : other_variants()) {
    const bool runs = variant.isa == nullptr || variant.isa->is_present();
    for (const Operation& operation : all_operations()) {
      for (const Operation& output : operation.outputs()) {
        for (const std::string& symbol : usual_symbols(output, variant)) {
          if (!exported.contains(symbol)) continue;
          called[symbol] =
              runs ? SurveyedExport{symbol, operation.name(), variant.text()}
                   : SurveyedExport{
                         symbol, "", "",
                         fmt::format("it needs {}, which this processor lacks", variant.isa->name),
                         operation.name()};
          break;
        }
      }
    }
  }
  return called;
}

std::string_view why_untested(const std::string& symbol) {
  if (symbol.starts_with("_ZGV") || symbol.starts_with("Sleef_"))
    return "it is a form that fpmath does not look for; try --symbol";
  if (symbol.starts_with('_')) return "it has an internal name; try --symbol";
  if (std::ranges::count(all_operations(), symbol, &Operation::name) > 0)
    return "it is an old version, an overload or in a namespace, or another symbol is called in "
           "its place";
  if (const std::string_view reason = why_unsupported(symbol); !reason.empty()) return reason;
  return find_formula(symbol) ? "it is a formula, which is tested only by name"
                              : "it has no name that fpmath knows; try --symbol or --reference";
}

class LimitedLibrary final : public Library {
 public:
  LimitedLibrary(std::set<std::string> functions, std::unique_ptr<Library> whole)
      : functions_(std::move(functions)), whole_(std::move(whole)) {}

  [[nodiscard]] bool is_compiled() const override { return whole_->is_compiled(); }
  [[nodiscard]] bool has(const Operation& operation) const override {
    return functions_.contains(operation.name());
  }
  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    return whole_->subject(operation);
  }

 private:
  std::set<std::string> functions_;
  std::unique_ptr<Library> whole_;
};

}  // namespace

std::vector<SurveyedExport> survey(const Library& library) {
  const Exports exports = library.exports();
  const auto by_variants = called_by_variants(exports);
  std::vector<SurveyedExport> surveyed;
  for (const auto& [symbol, function] : exports) {
    if (!function.empty()) {
      surveyed.push_back({symbol, function});
    } else if (const auto found = by_variants.find(symbol); found != by_variants.end()) {
      surveyed.push_back(found->second);
    } else {
      const bool is_known = std::ranges::count(all_operations(), symbol, &Operation::name) > 0;
      surveyed.push_back(
          {symbol, "", "", std::string(why_untested(symbol)), is_known ? symbol : ""});
    }
  }
  return surveyed;
}

WholeLibrary::WholeLibrary(const std::string& spec, const Library& library, bool with_variants) {
  std::vector<SurveyedExport> exports;
  try {
    exports = survey(library);
  } catch (const LoadFailure&) {
    throw;
  } catch (const Error& failure) {
    note = fmt::format("the exports of {} cannot be listed: {}", spec, failure.what());
  }
  const bool adds_variants = with_variants && is_path(spec) && without_variant(spec) == spec;
  std::vector<std::string> left;
  for (const auto& [symbol, function, variant, reason, namesake] : exports) {
    if (adds_variants && !namesake.empty()) {
      uncalled.push_back(
          {namesake, symbol == namesake ? spec : fmt::format("{} in {}", symbol, spec), reason});
    }
    if (!variant.empty() && adds_variants) {
      variants[spec + variant].insert(function);
    } else if (!variant.empty() || !reason.empty()) {
      left.push_back(symbol);
    }
  }
  if (left.empty()) return;
  constexpr std::size_t most_named = 6;
  note = left.size() <= most_named
             ? fmt::format("not tested in {}: {}", spec, fmt::join(left, ", "))
             : fmt::format("not tested in {}: {} of its {} exports", spec, with_commas(left.size()),
                           with_commas(exports.size()));
  note += fmt::format("; `fpmath list --lib {}` says why", shell_quoted(spec));
}

std::unique_ptr<Library> limited_to(std::set<std::string> functions,
                                    std::unique_ptr<Library> library) {
  return std::make_unique<LimitedLibrary>(std::move(functions), std::move(library));
}

}  // namespace fpmath::inline subject
