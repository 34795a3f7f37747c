// An expression after parsing. Equal parts are one node.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "fpmath/utils/oracle/expression/rational_polynomial.h"
#include "fpmath/utils/oracle/expression/vocabulary.h"

namespace fpmath::inline oracle::expressions {

/// A comparison gives 1 or 0, and `select` takes its second operand unless the first is 0.
enum class Op {
  variable,
  number,
  pi,
  nan,
  negate,
  add,
  multiply,
  divide,
  floor,
  less,
  less_equal,
  equal,
  select,
  call,
};

struct Node {
  Op op;
  /// Earlier nodes.
  std::vector<int> operands{};
  /// Which variable, or which of the graph's numbers.
  int index = 0;
  /// What a call calls, and the node for each of its identities.
  const Function* function = nullptr;
  std::vector<std::pair<const Identity*, int>> identities{};

  friend auto operator<=>(const Node&, const Node&) = default;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<RationalPolynomial> numbers;
  int root = 0;
  /// 1, or 2 if it names y, or 3 if it names z.
  int arity = 1;
};

inline constexpr std::size_t max_length = 4096;
inline constexpr int max_depth = 100;

/// `largest` and `lowest` mean the ends of `result`. Throws `Error`, which names the column.
[[nodiscard]] Graph parse(std::string_view text, Type result);

}  // namespace fpmath::inline oracle::expressions
