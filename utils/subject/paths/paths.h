// What is learned by watching the machine code of a subject. It only chooses inputs: no verdict
// comes from a watched call. docs/internals/search.md has the method.
//
// A *branch* is one of the two ways out of a conditional jump. A call's *path* is the set of its
// branches and other choices, such as those of conditional moves.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/oracle/types/signature.h"

namespace fpmath::inline subject {

struct PathRequest {
  /// For each argument, the values that calls may have.
  std::vector<std::vector<Stretch>> ranges{};
  /// The text of a `Condition` for inputs that must not be called, if any.
  std::string excluded{};
  Mode mode{};
  std::uint64_t seed = 0;
  /// Inputs to start from. Those that come first get most of the search near them.
  std::vector<Input> starts{};
  /// About the number of quick calls to spend. With 0, the starts are only described.
  std::uint64_t effort = 0;
  /// For a description: more starts, whose paths are measured.
  std::vector<Input> measured{};
};

/// The values of one argument around `input` that take some branch of that input's.
struct PathSpan {
  Input input;
  Stretch first_argument;
};

struct SourceLine {
  std::string file;
  std::uint64_t line;

  friend auto operator<=>(const SourceLine&, const SourceLine&) = default;
};

struct Paths {
  /// Why the code could not be watched; empty if it could. If a watched call failed, its input is
  /// that of the only path.
  std::string obstacle{};
  /// For each path, some inputs that take it: at its edges and corners, and within.
  std::vector<std::vector<Input>> paths{};
  std::vector<PathSpan> spans{};
  /// The branches of the function, and of what it calls in the same file.
  std::uint64_t branches = 0;

  // The rest is only in a description.
  /// For each branch that no start takes, its jump's offset in the file.
  std::vector<std::uint64_t> unreached{};
  /// Their lines, as far as DWARF tells: sorted, and each once.
  std::vector<SourceLine> unreached_lines{};
  /// A few of the starts that together make every choice that any makes.
  std::vector<Input> cover{};
  /// For each input that was to be measured, and each argument: the values around it that keep to
  /// its path while the other arguments stay.
  std::vector<std::vector<Stretch>> sides{};
};

/// Equal requests give equal answers, wherever the code lies in memory or in its file.
using PathLearner = std::function<Paths(const PathRequest&)>;

// These are for `pack`.

inline auto members_of(PathRequest& request) {
  auto& [ranges, excluded, mode, seed, starts, effort, measured] = request;
  return std::tie(ranges, excluded, mode, seed, starts, effort, measured);
}

inline auto members_of(Paths& found) {
  auto& [obstacle, paths, spans, branches, unreached, unreached_lines, cover, sides] = found;
  return std::tie(obstacle, paths, spans, branches, unreached, unreached_lines, cover, sides);
}

}  // namespace fpmath::inline subject
