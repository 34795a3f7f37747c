// The values of --symbol: [LIBRARY=|FUNCTION=|LIBRARY:FUNCTION=]NAME, where NAME may hold {}.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

class SymbolChoices {
 public:
  /// `specs` and `functions` are those under test; the latter may be just "all". Throws `Error` for
  /// a choice that names neither, repeats another, or gives several functions one symbol.
  SymbolChoices(std::span<const std::string> texts, std::span<const std::string> specs,
                std::span<const std::string> functions);

  /// The NAME of the choice that fits best: one for both comes first, then one for the function,
  /// then one for the library. Empty if none fits. An empty `function` stands for any other.
  [[nodiscard]] std::string symbol(const std::string& spec, const std::string& function = "") const;

  /// A library that follows these choices. `opener` opens it with one NAME, perhaps an empty one.
  [[nodiscard]] std::unique_ptr<Library> open(
      const std::string& spec,
      const std::function<std::unique_ptr<Library>(const std::string&)>& opener) const;

 private:
  /// By library and function, either of which is empty for any.
  std::map<std::pair<std::string, std::string>, std::string> choices_;
};

}  // namespace fpmath::inline subject
