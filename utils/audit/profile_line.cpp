#include "fpmath/utils/audit/profile_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline audit {
namespace {

constexpr std::array<std::string_view, 4> evidence_words{"", "quick", "searched", "swept"};

std::optional<double> parse_double(const std::string& text) {
  const std::optional<Real> value = parse_real(text);
  if (!value || mpfr_nan_p(value->get())) return std::nullopt;
  return mpfr_get_d(*value, MPFR_RNDN);
}

double parse_bound(const std::string& text) {
  const double bound = parse_double(text).value_or(-1);
  if (bound < 0) throw Error("'{}' is not a limit", excerpt(text));
  return bound;
}

/// Reads A, A+Bn or A+B*abs(x). The last may leave out A or B.
void parse_ulps(const std::string& text, LimitPiece& piece) {
  constexpr std::string_view size = "abs(x)";
  piece.by_size = text.ends_with(size);
  if (!piece.by_size && !text.ends_with('n')) {
    piece.max_ulp = parse_bound(text);
    return;
  }
  std::string sum = text.substr(0, text.size() - (piece.by_size ? size.size() : 1));
  if (sum.ends_with('*')) sum.pop_back();
  if (piece.by_size && (sum.empty() || sum.ends_with('+'))) sum += '1';
  if (parse_double(sum)) sum = "0+" + sum;
  // An exponent may have a plus sign too.
  for (std::size_t plus = sum.find('+'); plus != std::string::npos;
       plus = sum.find('+', plus + 1)) {
    piece.max_ulp = parse_double(sum.substr(0, plus)).value_or(-1);
    piece.ulp_per_order = parse_double(sum.substr(plus + 1)).value_or(-1);
    if (std::min(piece.max_ulp, piece.ulp_per_order) >= 0 &&
        std::max(piece.max_ulp, piece.ulp_per_order) < infinite_error)
      return;
  }
  throw Error("'{}' is not a limit", excerpt(text));
}

KnownFailure parse_known(const std::string& word) {
  const auto reads = [](const std::string& text, auto& value, int base) {
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base);
    return error == std::errc{} && stop == end;
  };
  const std::vector<std::string> parts = split_words(word, ":");
  KnownFailure known;
  if (parts.size() != 3 || !reads(parts[1], known.count, 10) || !reads(parts[2], known.digest, 16))
    throw Error("'{}' is not a known failure: expected RULE:COUNT:DIGEST", excerpt(word));
  known.rule = parts[0];
  return known;
}

/// Takes the parts of a line from left to right.
class LineParser {
 public:
  LineParser(std::span<const std::string> words, DataModel model) : words_(words), line_{take()} {
    line_.model = model;
    if (line_.function != "*") operation_ = in_model(find_operation(line_.function), model);
  }

  ProfileLine parse() && {
    while (take_output() || take_mode(all_roundings, line_.rounding) ||
           take_mode(all_denormals, line_.denormals)) {
    }
    if (words_.empty()) throw Error("expected a limit");
    if (!is_at_record()) take_limit();
    if (!words_.empty() && !is_at_record())
      throw Error("expected inside or outside, and LO:HI, after the limit");
    take_record();
    if (!words_.empty()) throw Error("'{}' is out of place", excerpt(words_[0]));
    if (line_.is_measured()) settle_measured();
    if (line_.is_skipped &&
        (!operation_ || !line_.output.empty() || line_.rounding || line_.denormals))
      throw Error("skip is for one whole function");
    return std::move(line_);
  }

 private:
  std::string take() { return words_.empty() ? "" : std::exchange(words_, words_.subspan(1))[0]; }
  [[nodiscard]] bool is_at(std::string_view word) const {
    return !words_.empty() && words_[0] == word;
  }
  bool takes(std::string_view word) { return is_at(word) && !take().empty(); }

  [[nodiscard]] bool is_at_record() const {
    return is_at("at") || is_at("known") ||
           std::ranges::any_of(evidence_words, [&](auto word) { return is_at(word); });
  }

  bool take_output() {
    if (!operation_ || !line_.output.empty()) return false;
    for (const Operation& one : operation_->outputs()) {
      if (takes(one.function->output)) line_.output = one.function->output;
      if (!line_.output.empty()) return true;
    }
    return false;
  }

  template <typename Kind>
  bool take_mode(const std::array<Kind, 4>& all, std::optional<Kind>& mode) {
    if (mode) return false;
    const auto* found = std::ranges::find_if(all, [&](Kind one) { return takes(name(one)); });
    if (found != all.end()) mode = *found;
    return mode.has_value();
  }

  /// The next word, and those that + or * join to it.
  std::string take_sum() {
    const auto joins = [](char c) { return c == '+' || c == '*'; };
    std::string sum = take();
    while (!words_.empty() && (joins(sum.back()) || joins(words_[0].front()))) sum += take();
    return sum;
  }

  void take_limit() {
    LimitPiece piece{.low = -infinite_error, .high = infinite_error};
    line_.is_skipped = takes("skip");
    if (line_.is_skipped || takes("none")) {
      piece.is_none = true;
    } else if (takes("correct")) {
      piece.correctly_rounded = true;
    } else if (!takes("edges")) {
      if (!is_at("abs") && !is_at("rel")) parse_ulps(take_sum(), piece);
      if (takes("abs")) piece.max_abs = parse_bound(take());
      if (takes("rel")) piece.max_rel = parse_bound(take());
    }
    if (!line_.is_skipped) take_interval(piece);

    const bool has_order = operation_ && operation_->argument_type().is_integer();
    if ((piece.by_ratio || (piece.ulp_per_order != 0 && !piece.by_size)) && !has_order)
      throw Error("{} has no order n, as jn and yn have", line_.function);
    if (piece.by_size && has_order)
      throw Error("the limit of {} can grow only with n, as in 2+2.5n", line_.function);
    line_.limit = piece;
  }

  void take_interval(LimitPiece& piece) {
    piece.by_ratio = takes("ratio");
    piece.outside = takes("outside");
    const bool is_named = piece.outside || takes("inside");
    if (!is_named && !piece.by_ratio) return;
    const std::string ends = is_named ? take() : "";
    const std::size_t colon = ends.find(':');
    const auto low = parse_double(ends.substr(0, colon));
    const auto high = parse_double(ends.substr(colon + 1));
    if (colon == std::string::npos || !low || !high || *low > *high)
      throw Error("expected inside or outside, and LO:HI, after the limit");
    piece.low = *low;
    piece.high = *high;
  }

  void take_record() {
    if (words_.empty()) return;
    if (!operation_) throw Error("'{}' needs a function, not *", words_[0]);
    const Operation& operation = *operation_;
    const auto* found = std::ranges::find_if(evidence_words, [&](auto one) { return takes(one); });
    if (found != evidence_words.end())
      line_.evidence = static_cast<Evidence>(found - evidence_words.begin());
    while (takes("at")) {
      if (std::ssize(words_) < operation.arity())
        throw Error("at needs a number for each argument of {}", line_.function);
      Input& input = line_.inputs.emplace_back();
      for (int k = 0; k < operation.arity(); ++k)
        input[k] = parse_argument(take(), operation.argument_type(k), Notation::numbers);
    }
    if (!takes("known")) return;
    if (!line_.is_measured())
      throw Error("known failures belong on a line that says quick, searched or swept");
    do {
      const KnownFailure known = parse_known(take());
      if (std::ranges::count(line_.known, known.rule, &KnownFailure::rule) > 0)
        throw Error("{} is known twice", excerpt(known.rule));
      line_.known.push_back(known);
    } while (!words_.empty());
    std::ranges::sort(line_.known);
  }

  void settle_measured() {
    const Mode mode = line_.mode();
    line_.rounding = mode.rounding;
    line_.denormals = mode.denormals;
    if (line_.output.empty() && operation_ && operation_->outputs().size() > 1)
      throw Error("a measured line of {} must name one of its results", line_.function);
    const std::optional<LimitPiece>& piece = line_.limit;
    if (!piece) return;
    const Limit limit = Limit{}.of(*piece, 0);
    if (!piece->is_whole() || piece->ulp_per_order != 0 || limit.has_tolerance() || !limit.is_set())
      throw Error("a measured limit is a number or correct; give this one a line of its own");
  }

  std::span<const std::string> words_;
  ProfileLine line_;
  /// There is none for `*`.
  std::optional<Operation> operation_;
};

}  // namespace

bool ProfileLine::is_for(const Operation& operation, Mode mode) const {
  return (output.empty() || output == operation.function->output) &&
         rounding.value_or(mode.rounding) == mode.rounding &&
         denormals.value_or(mode.denormals) == mode.denormals;
}

std::vector<std::string> profile_words(std::string_view line) {
  return split_words(lower_case(without_comment(line)), " \t\v\f\r,;=\"");
}

ProfileLine parse_profile_line(std::span<const std::string> words, DataModel model) {
  return LineParser(words, model).parse();
}

std::string measured_text(const ProfileLine& line) {
  std::string scope = line.function;
  const Mode mode = line.mode();
  if (!line.output.empty()) scope += ' ' + line.output;
  if (mode.rounding != Rounding::nearest) scope += fmt::format(" {}", name(mode.rounding));
  if (mode.denormals != Denormals::ieee) scope += fmt::format(" {}", name(mode.denormals));
  std::string limit;
  if (line.limit)
    limit = line.limit->correctly_rounded ? "correct" : fmt::format("{}", line.limit->max_ulp);
  std::string text = fmt::format("{:<11} {:<7} {}", scope, limit,
                                 evidence_words.at(static_cast<std::size_t>(line.evidence)));
  const Operation operation = in_model(find_operation(line.function), line.model);
  for (const Input& input : line.inputs)
    text += fmt::format(" at {}", fmt::join(operation.arguments(input), ","));
  if (!line.known.empty()) text += " known";
  for (const auto& [rule, count, digest] : line.known)
    text += fmt::format(" {}:{}:{:08x}", rule, count, digest);
  return text;
}

}  // namespace fpmath::inline audit
