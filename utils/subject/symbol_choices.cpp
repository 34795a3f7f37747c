#include "fpmath/utils/subject/symbol_choices.h"

#include <algorithm>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

/// A library, and the same opened again for each function that has a symbol of its own.
class ChosenLibrary final : public Library {
 public:
  explicit ChosenLibrary(std::unique_ptr<Library> usual) : usual_(std::move(usual)) {}

  /// Throws `Error` if the library lacks the function: `all` must not pass over it.
  void add(const std::string& function, std::unique_ptr<Library> library) {
    symbols_[library->subject(find_operation(function))->info().symbol] = function;
    own_[function] = std::move(library);
  }

  [[nodiscard]] bool is_compiled() const override { return usual_->is_compiled(); }
  [[nodiscard]] bool has(const Operation& operation) const override {
    return own_.contains(operation.name()) || usual_->has(operation);
  }
  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    const auto found = own_.find(operation.name());
    return (found != own_.end() ? found->second : usual_)->subject(operation);
  }
  [[nodiscard]] Exports exports() const override {
    Exports all = usual_->exports();
    for (auto& [symbol, function] : all) {
      if (own_.contains(function)) function.clear();
      if (const auto found = symbols_.find(symbol); found != symbols_.end())
        function = found->second;
    }
    return all;
  }

 private:
  std::unique_ptr<Library> usual_;
  std::map<std::string, std::unique_ptr<Library>> own_;
  /// The function of each chosen symbol.
  std::map<std::string, std::string> symbols_;
};

/// The library and the function that the text before '=' names.
std::pair<std::string, std::string> scope_of(const std::string& text,
                                             std::span<const std::string> specs,
                                             std::span<const std::string> functions) {
  if (std::ranges::count(specs, text) > 0) return {text, ""};
  std::string library;
  for (const std::string& spec : specs) {
    if (text.starts_with(spec + ':') && spec.size() > library.size()) library = spec;
  }
  const std::string function = text.substr(library.empty() ? 0 : library.size() + 1);
  const bool is_tested = std::ranges::count(functions, function) > 0 ||
                         (std::ranges::count(functions, "all") > 0 &&
                          std::ranges::count(all_operations(), function, &Operation::name) > 0);
  if (!is_tested) throw Error("--symbol: '{}' is no --lib and no function under test", text);
  return {library, function};
}

}  // namespace

SymbolChoices::SymbolChoices(std::span<const std::string> texts, std::span<const std::string> specs,
                             std::span<const std::string> functions) {
  const bool one_function = functions.size() == 1 && functions[0] != "all";
  for (const std::string& text : texts) {
    const std::size_t equals = text.rfind('=');
    std::pair<std::string, std::string> scope;
    if (equals != std::string::npos)
      scope = scope_of(std::string(trimmed(text.substr(0, equals))), specs, functions);
    const std::string name(trimmed(std::string_view(text).substr(equals + 1)));
    if (name.empty()) throw Error("--symbol '{}' names no symbol", text);
    if (scope.second.empty() && !one_function && symbol_from(name, "") == name) {
      throw Error(
          "--symbol needs exactly one function, or FUNC={0}, or a pattern such as 'cr_{{}}'", name);
    }
    if (const auto [other, is_new] = choices_.emplace(scope, name); !is_new) {
      throw Error(
          "--symbol gives both '{}' and '{}'; say what each is for, as in LIB={} or FUNC={}",
          other->second, name, name, name);
    }
  }
}

std::string SymbolChoices::symbol(const std::string& spec, const std::string& function) const {
  for (const std::string& one_function : {function, std::string()}) {
    for (const std::string& one_spec : {spec, std::string()}) {
      const auto found = choices_.find({one_spec, one_function});
      if (found != choices_.end()) return found->second;
    }
  }
  return "";
}

std::unique_ptr<Library> SymbolChoices::open(
    const std::string& spec,
    const std::function<std::unique_ptr<Library>(const std::string&)>& opener) const {
  auto library = std::make_unique<ChosenLibrary>(opener(symbol(spec)));
  for (const auto& [scope, name] : choices_) {
    const auto& [only_in, function] = scope;
    const bool overruled = only_in.empty() && choices_.contains({spec, function});
    if (!function.empty() && (only_in.empty() || only_in == spec) && !overruled)
      library->add(function, opener(name));
  }
  return library;
}

}  // namespace fpmath::inline subject
