#include "fpmath/utils/audit/profile.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <utility>

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline audit {
namespace {

struct BuiltIn {
  std::string_view name;
  std::string_view text;
};

constexpr std::array built_in{
#include "built_in_profiles.inc"
};

constexpr std::array<std::string_view, 3> metric_names{"exact", "opencl", "steps"};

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

/// `words` follow the function's name.
LimitPiece parse_piece(std::span<const std::string> words) {
  const auto take = [&] { return words.empty() ? "" : std::exchange(words, words.subspan(1))[0]; };
  const auto takes = [&](std::string_view word) {
    return !words.empty() && words[0] == word && !take().empty();
  };
  LimitPiece piece{.low = -infinite_error, .high = infinite_error};
  if (takes("correct")) {
    piece.correctly_rounded = true;
  } else if (takes("none")) {
    piece.is_none = true;
  } else if (!takes("edges")) {
    if (words[0] != "abs" && words[0] != "rel") {
      const std::string ulps = take();
      const std::size_t plus = ulps.ends_with('n') ? ulps.rfind('+') : std::string::npos;
      piece.max_ulp = parse_bound(ulps.substr(0, plus));
      if (plus != std::string::npos)
        piece.ulp_per_order = parse_bound(ulps.substr(plus + 1, ulps.size() - plus - 2));
    }
    if (takes("abs")) piece.max_abs = parse_bound(take());
    if (takes("rel")) piece.max_rel = parse_bound(take());
  }
  if (words.empty()) return piece;

  piece.by_ratio = takes("ratio");
  piece.outside = takes("outside");
  const std::string ends = piece.outside || takes("inside") ? take() : "";
  const std::size_t colon = ends.find(':');
  const auto low = parse_double(ends.substr(0, colon));
  const auto high = parse_double(ends.substr(colon + 1));
  if (colon == std::string::npos || !low || !high || *low > *high || !words.empty())
    throw Error("expected inside or outside, and LO:HI, after the limit");
  piece.low = *low;
  piece.high = *high;
  return piece;
}

/// The limit that some lines make together.
Limit joined(Metric metric, std::span<const LimitPiece> lines) {
  while (!lines.empty() && lines.back().is_none) lines = lines.first(lines.size() - 1);
  if (lines.empty()) return {};
  Limit limit{.metric = metric, .restricted = true};
  std::ranges::copy(lines, limit.pieces.begin());

  // A kind of bound serves all inputs only if every line with a limit has one of that kind.
  const auto least = [&](double LimitPiece::* kind) {
    double bound = infinite_error;
    for (const LimitPiece& line : lines) {
      if (!limit.of(line, 0).bounds_error()) continue;
      if (line.*kind == infinite_error) return infinite_error;
      bound = std::min(bound, line.*kind);
    }
    return bound;
  };
  limit.correctly_rounded = std::ranges::any_of(lines, &LimitPiece::correctly_rounded);
  limit.max_ulp = least(&LimitPiece::max_ulp);
  limit.max_abs = least(&LimitPiece::max_abs);
  limit.max_rel = least(&LimitPiece::max_rel);
  const bool needs_bound = std::ranges::any_of(
      lines, [](const LimitPiece& line) { return !line.is_none && !line.correctly_rounded; });
  if (needs_bound && !limit.bounds_error()) limit.max_abs = 0;
  return lines[0].is_whole() ? limit.over(-infinite_error, infinite_error) : limit;
}

}  // namespace

std::string_view name(Metric metric) { return metric_names[static_cast<std::size_t>(metric)]; }

std::vector<std::string> Profile::built_in_names() {
  std::vector<std::string> names;
  names.reserve(built_in.size());
  for (const BuiltIn& profile : built_in) names.emplace_back(profile.name);
  return names;
}

Profile::Profile(const std::string& name_or_path) {
  const auto* found = std::ranges::find(built_in, lower_case(name_or_path), &BuiltIn::name);
  if (found != built_in.end()) {
    std::istringstream lines{std::string(found->text)};
    for (std::string line; std::getline(lines, line);) add_line(line);
    return;
  }
  if (name_or_path.find_first_of("/.") == std::string::npos &&
      !std::filesystem::exists(name_or_path)) {
    throw unknown_name("profile", name_or_path, built_in_names());
  }
  InputFile file(name_or_path);
  while (const auto line = file.next_line()) {
    try {
      add_line(*line);
    } catch (const Error& problem) {
      throw file.line_error("{}", problem.what());
    }
  }
  if (lines_.empty()) throw Error("the profile '{}' sets no limit", name_or_path);
}

void Profile::add_line(std::string_view line) {
  std::string text = lower_case(without_comment(line));
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == ';' || c == '=' || c == '"'; }, ' ');
  std::istringstream stream(text);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  if (words.empty()) return;
  if (words.size() == 1) throw Error("expected FUNCTION LIMIT [inside|outside LO:HI]");

  const std::string& function = words[0];
  if (function == "ulp") {
    const auto* found = std::ranges::find(metric_names, words[1]);
    if (found == metric_names.end() || words.size() != 2)
      throw Error("expected ulp exact, opencl or steps");
    metric_ = static_cast<Metric>(found - metric_names.begin());
    return;
  }
  const bool has_order = function != "*" && find_operation(function).argument_type().is_integer();
  const LimitPiece piece = parse_piece(std::span(words).subspan(1));
  if ((piece.by_ratio || piece.ulp_per_order != 0) && !has_order)
    throw Error("{} has no order n, as jn and yn have", function);
  if (words[1] == "edges" && metric_ != Metric::opencl)
    throw Error("edges needs an earlier line: ulp opencl");
  std::vector<LimitPiece>& lines = lines_[function];
  if (!lines.empty() && lines.back().is_whole())
    throw Error("{} is listed twice: an earlier line takes all its inputs", function);
  if (lines.size() == Limit::max_pieces)
    throw Error("{} has more than {} lines", function, Limit::max_pieces);
  lines.push_back(piece);
}

std::optional<Limit> Profile::limit(const Operation& operation,
                                    std::span<const Range> ranges) const {
  auto found = lines_.find(operation.name());
  if (found == lines_.end()) found = lines_.find("*");
  if (found == lines_.end()) return std::nullopt;
  const Limit limit = joined(metric_, found->second);
  if (ranges.empty()) return limit;

  const NumberLine line(operation.argument_type());
  const auto applies = [&](const Limit& some) {
    return std::ranges::any_of(ranges[0].stretches, [&](const Stretch& stretch) {
      return some.over(line.value(stretch.first), line.value(stretch.last)).is_set();
    });
  };
  if (applies(limit)) return limit;
  // No limit holds in the range. With a limit in place of each `none`, one holds where a line is.
  std::vector<LimitPiece> lines = found->second;
  for (LimitPiece& piece : lines) piece.is_none = false, piece.correctly_rounded = true;
  return applies(joined(metric_, lines)) ? std::optional(Limit{}) : std::nullopt;
}

}  // namespace fpmath::inline audit
