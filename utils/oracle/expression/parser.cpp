#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>

#include "fpmath/utils/oracle/expression/graph.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline oracle::expressions {
namespace {

/// The largest exponent of a number in the text, to base 10 and to base 2.
constexpr slong max_decimal_exponent = 5000;
constexpr slong max_binary_exponent = 17000;
/// Powers up to this one are products, and so stay exact.
constexpr int max_product = 64;

/// The largest finite value of a type, or the lowest. Those of a pair are its format's.
Real end_of(Type type, bool lowest) {
  if (type.is_integer())
    return type.exact(static_cast<Encoding>(lowest ? -type.least() : type.greatest()));
  const FormatLayout layout = layout_of(type.format());
  return Type(type.format()).exact((layout.infinity() - 1) | (lowest ? layout.sign_mask() : 0));
}

class GraphBuilder {
 public:
  explicit GraphBuilder(Type format) : result(format) {}

  int add(const Node& node) {
    const auto [entry, is_new] = places_.try_emplace(node, std::ssize(graph.nodes));
    if (is_new) graph.nodes.push_back(node);
    return entry->second;
  }
  int add(Op op, std::vector<int> operands) { return add(Node{op, std::move(operands)}); }

  int number(const RationalPolynomial& value) {
    const auto place = std::ranges::find(graph.numbers, value) - graph.numbers.begin();
    if (place == std::ssize(graph.numbers)) graph.numbers.push_back(value);
    return add({Op::number, {}, static_cast<int>(place)});
  }
  int negation(int condition) { return add(Op::equal, {condition, number(0)}); }
  int truth(int condition) { return negation(negation(condition)); }

  /// The value of a node that is a small whole number as it is written.
  [[nodiscard]] std::optional<int> small_integer(int place) const {
    const Node& node = graph.nodes[place];
    if (node.op == Op::negate) {
      const auto inner = small_integer(node.operands[0]);
      return inner ? std::optional(-*inner) : std::nullopt;
    }
    for (int n = 1; node.op == Op::number && n <= max_product; ++n) {
      if (graph.numbers[node.index] == n) return n;
    }
    return std::nullopt;
  }

  int product(int base, int count) {
    if (count < 0) return add(Op::divide, {number(1), product(base, -count)});
    if (count == 1) return base;
    const int half = product(base, count / 2);
    const int square = add(Op::multiply, {half, half});
    return count % 2 == 0 ? square : add(Op::multiply, {square, base});
  }

  Graph graph;
  Type result;

 private:
  std::map<Node, int> places_;
};

/// Recursive descent, with C's precedence and `^` above the signs.
class Parser {
 public:
  /// `arguments` are what x, y and z stand for; in the user's own text there are none.
  Parser(GraphBuilder& builder, std::string_view text,
         std::optional<std::vector<int>> arguments = {}, bool in_identity = false)
      : builder_(builder),
        text_(text),
        arguments_(std::move(arguments)),
        in_identity_(in_identity) {}

  int whole() {
    const int root = conditional();
    if (peek() != '\0' || at_ < text_.size()) fail(at_, "expected an operator");
    return root;
  }

 private:
  [[noreturn]] void fail(std::size_t place, const std::string& what) const {
    const std::string where =
        place < text_.size() ? fmt::format("at '{}'", excerpt(text_.substr(place))) : "at the end";
    throw Error("column {} of the expression, {}: {}", place + 1, where, what);
  }

  char peek() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }
  bool take(std::string_view token) {
    peek();
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) fail(at_, fmt::format("expected '{}'", token));
  }

  int nested(int (Parser::*rule)()) {
    if (++depth_ > max_depth) fail(at_, fmt::format("nested more than {} deep", max_depth));
    const int node = (this->*rule)();
    --depth_;
    return node;
  }

  int conditional() {
    const int condition = disjunction();
    if (!take("?")) return condition;
    const int chosen = nested(&Parser::conditional);
    expect(":");
    return builder_.add(Op::select, {condition, chosen, nested(&Parser::conditional)});
  }

  int disjunction() {
    int left = conjunction();
    while (take("||")) {
      left = builder_.add(Op::select, {left, builder_.number(1), builder_.truth(conjunction())});
    }
    return left;
  }

  int conjunction() {
    int left = comparison();
    while (take("&&")) {
      left = builder_.add(Op::select, {left, builder_.truth(comparison()), builder_.number(0)});
    }
    return left;
  }

  std::string_view take_relation() {
    for (const std::string_view relation : {"<=", ">=", "==", "!=", "<", ">"}) {
      if (take(relation)) return relation;
    }
    return {};
  }

  int comparison() {
    const int left = sum();
    const std::string_view relation = take_relation();
    if (relation.empty()) return left;
    const int right = sum();
    if (const std::string_view next = take_relation(); !next.empty()) {
      fail(at_ - next.size(), "join two comparisons with &&");
    }
    if (relation == "==") return builder_.add(Op::equal, {left, right});
    if (relation == "!=") return builder_.negation(builder_.add(Op::equal, {left, right}));
    const Op op = relation.size() == 1 ? Op::less : Op::less_equal;
    return relation[0] == '<' ? builder_.add(op, {left, right}) : builder_.add(op, {right, left});
  }

  int sum() {
    int left = term();
    while (peek() == '+' || peek() == '-') {
      const bool minus = text_[at_++] == '-';
      const int right = term();
      left = builder_.add(Op::add, {left, minus ? builder_.add(Op::negate, {right}) : right});
    }
    return left;
  }

  int term() {
    int left = signed_power();
    while (peek() == '*' || peek() == '/') {
      const Op op = text_[at_++] == '*' ? Op::multiply : Op::divide;
      left = builder_.add(op, {left, signed_power()});
    }
    return left;
  }

  int signed_power() {
    if (take("-")) return builder_.add(Op::negate, {nested(&Parser::signed_power)});
    if (take("+")) return nested(&Parser::signed_power);
    if (take("!")) return builder_.negation(nested(&Parser::signed_power));
    const int base = primary();
    if (!take("^") && !take("**")) return base;
    return call("pow", {base, nested(&Parser::signed_power)}, at_);
  }

  int primary() {
    if (take("(")) {
      const int inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    const auto first = static_cast<unsigned char>(peek());
    if (std::isdigit(first) != 0 || first == '.') return builder_.number(literal());
    if (std::isalpha(first) == 0) fail(at_, "expected a number, a name or '('");
    const std::size_t start = at_;
    while (at_ < text_.size() &&
           (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_')) {
      ++at_;
    }
    const std::string name = lower_case(text_.substr(start, at_ - start));
    std::vector<int> operands;
    if (take("(")) {
      operands.push_back(nested(&Parser::conditional));
      while (take(",")) operands.push_back(nested(&Parser::conditional));
      expect(")");
    }
    return call(name, operands, start);
  }

  /// A decimal or hex number, exactly; or with the suffix f, rounded to binary32 as C would.
  RationalPolynomial literal() {
    const std::size_t start = at_;
    const std::string rest = lower_case(text_.substr(at_, text_.find('@', at_) - at_));
    const bool hex = rest.starts_with("0x");
    Real value(4 * std::ssize(rest) + 64);
    char* end = nullptr;
    round_to_odd(value, mpfr_strtofr(value, rest.c_str(), &end, hex ? 16 : 10, MPFR_RNDZ));
    std::string digits(rest.c_str(), static_cast<const char*>(end));
    if (digits.empty()) fail(start, "expected a number");
    at_ += digits.size();
    if (mpfr_zero_p(value.get()) == 0 &&
        std::abs(mpfr_get_exp(value.get())) > max_binary_exponent) {
      fail(start, fmt::format("a number must be between 1e-{0} and 1e{0}", max_decimal_exponent));
    }
    if (*end == 'f') {
      ++at_;
      const auto rounded = correct_result(reference_of<float>(value), Rounding::nearest);
      if (!rounded.is_finite()) fail(start, "the number is too large for binary32");
      return RationalPolynomial(Ball(rounded.to_double()));
    }
    if (hex || mpfr_zero_p(value.get()) != 0) return RationalPolynomial(Ball(value));

    slong exponent = 0;
    if (const std::size_t e = digits.find('e'); e != std::string::npos) {
      exponent = std::stol(digits.substr(e + 1));
      digits.resize(e);
    }
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
      digits.erase(point, 1);
      exponent -= static_cast<slong>(digits.size() - point);
    }
    return RationalPolynomial::decimal(digits, exponent);
  }

  int variable(int index) {
    if (arguments_) return arguments_->at(index);
    builder_.graph.arity = std::max(builder_.graph.arity, index + 1);
    return builder_.add({Op::variable, {}, index});
  }

  int call(const std::string& name, const std::vector<int>& operands, std::size_t place) {
    const auto takes = [&](std::size_t count) {
      if (operands.size() == count) return true;
      constexpr std::array counts{"no argument", "one argument", "two arguments",
                                  "three arguments"};
      fail(place, fmt::format("{} takes {}", name, counts.at(count)));
    };
    if ((name == "x" || name == "y" || name == "z") && takes(0)) return variable(name[0] - 'x');
    if (name == "pi" && takes(0)) return builder_.add(Op::pi, {});
    if (name == "nan" && takes(0)) return builder_.add(Op::nan, {});
    if (name == "floor" && takes(1)) return builder_.add(Op::floor, operands);
    if ((name == "largest" || name == "lowest") && takes(0))
      return builder_.number(RationalPolynomial(Ball(end_of(builder_.result, name == "lowest"))));
    if (name == "pow" && takes(2)) {
      if (const auto count = builder_.small_integer(operands[1]))
        return builder_.product(operands[0], *count);
    }

    std::vector<std::string> known{"pi", "nan", "floor", "largest", "lowest"};
    for (const Definition& definition : definitions()) {
      if (definition.name == name && takes(definition.arity)) {
        return Parser(builder_, definition.text, operands, in_identity_).whole();
      }
      known.emplace_back(definition.name);
    }
    for (const Function* function : callable_functions()) {
      if (!has_mpfr(*function) && !arguments_) continue;
      if (function->name == name && takes(std::ranges::count(function->prototype, 'T') - 1)) {
        return call_of(*function, operands);
      }
      known.push_back(function->name);
    }
    fail(place, operands.empty() && name.size() == 1
                    ? "the arguments are x, y and z"
                    : fmt::format("unknown name '{}'{}", excerpt(name), suggestion(name, known)));
  }

  int call_of(const Function& function, const std::vector<int>& operands) {
    Node node{Op::call, operands, 0, &function};
    for (const Identity& identity : identities()) {
      if (in_identity_ || identity.function != function.name) continue;
      node.identities.emplace_back(&identity,
                                   Parser(builder_, identity.text, operands, true).whole());
    }
    return builder_.add(node);
  }

  GraphBuilder& builder_;
  std::string_view text_;
  std::optional<std::vector<int>> arguments_;
  bool in_identity_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Graph parse(std::string_view text, Type result) {
  if (text.size() > max_length) {
    throw Error("the expression has {} characters; the limit is {}", text.size(), max_length);
  }
  GraphBuilder builder(result);
  builder.graph.root = Parser(builder, text).whole();
  return std::move(builder.graph);
}

}  // namespace fpmath::inline oracle::expressions
