#include "fpmath/utils/subject/native/macros.h"

#include <algorithm>
#include <array>
#include <utility>

#include "fpmath/utils/subject/native/cpp_symbols.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

/// The name in a line of the preprocessor's, and the rest. Nothing unless it is a #define.
std::optional<std::pair<std::string, std::string>> macro_in(const std::string& line) {
  constexpr std::string_view start = "#define ";
  if (!line.starts_with(start)) return {};
  const std::size_t end = std::min(line.find_first_of(" (", start.size()), line.size());
  return std::pair{line.substr(start.size(), end - start.size()), line.substr(end)};
}

/// Whether a line marker, # LINE "FILE" FLAG..., is that of such a header. 3 flags the system's.
bool marks_math_header(const std::string& line) {
  constexpr std::array headers{"/math.h\"", "/tgmath.h\"", "/complex.h\""};
  return line.find('3', line.rfind('"')) != std::string::npos &&
         std::ranges::any_of(headers,
                             [&](const char* end) { return line.find(end) != std::string::npos; });
}

std::set<std::string> macros_of_math_headers(const SourceFile& source) {
  std::set<std::string> names;
  bool is_standard = false;
  for (const std::string& line : split_words(source.preprocessed("-dD"), "\n")) {
    if (line.starts_with("# ")) is_standard = marks_math_header(line);
    const auto macro = macro_in(line);
    if (macro && is_standard) names.insert(macro->first);
    if (macro && !is_standard) names.erase(macro->first);
  }
  return names;
}

}  // namespace

Macros::Macros(SourceFile source) : source_(std::move(source)) {
  for (const std::string& line : split_words(source_.preprocessed("-dM"), "\n")) {
    if (const auto macro = macro_in(line)) definitions_.insert(*macro);
  }
}

bool Macros::has(const std::string& name) {
  if (!definitions_.contains(name)) return false;
  if (!standard_) standard_ = macros_of_math_headers(source_);
  return !standard_->contains(name);
}

bool Macros::takes_arguments(const std::string& name) {
  if (!has(name)) return false;
  const auto last = definitions_.find(unqualified(replaced(name)));
  return last != definitions_.end() && last->second.starts_with('(');
}

std::string Macros::replaced(std::string name) const {
  // A macro is not replaced within itself.
  for (std::set<std::string> seen; seen.insert(name).second;) {
    const auto found = definitions_.find(name);
    if (found != definitions_.end() && !found->second.starts_with('('))
      name = trimmed(found->second);
  }
  return name;
}

}  // namespace fpmath::inline subject
