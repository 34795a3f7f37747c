#include "fpmath/utils/audit/profile.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>
#include <tuple>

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

bool is_conflict_marker(std::string_view line) {
  return std::ranges::any_of(std::array{"<<<<<<<", "|||||||", "=======", ">>>>>>>"},
                             [&](const char* marker) { return line.starts_with(marker); });
}

/// How many of result, rounding mode and denormal mode the line names.
int narrowness(const ProfileLine& line) {
  return (line.output.empty() ? 0 : 1) + (line.rounding ? 1 : 0) + (line.denormals ? 1 : 0);
}

/// Whether some input may have none of these lines. All have one if a line has no interval, or if
/// one is for the outside of an interval and another for all of its inside.
bool leaves_inputs(std::span<const LimitPiece> pieces) {
  return std::ranges::none_of(pieces, [&](const LimitPiece& one) {
    const auto fills = [&](const LimitPiece& other) {
      return !other.outside && other.by_ratio == one.by_ratio && other.low <= one.low &&
             one.high <= other.high;
    };
    return one.is_whole() || (one.outside && std::ranges::any_of(pieces, fills));
  });
}

/// Whether every input of `later` is one of `earlier`.
bool takes_all_of(const LimitPiece& earlier, const LimitPiece& later) {
  if (earlier.is_whole()) return true;
  if (earlier.by_ratio != later.by_ratio) return false;
  if (!earlier.outside)
    return !later.outside && earlier.low <= later.low && later.high <= earlier.high;
  return later.outside ? later.low <= earlier.low && earlier.high <= later.high
                       : later.high < earlier.low || earlier.high < later.low;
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
  // Lines with bounds of different kinds: only an exact result meets them all.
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
    for (std::string line; std::getline(lines, line);) add_text(line);
    return;
  }
  if (name_or_path.find_first_of("/.") == std::string::npos &&
      !std::filesystem::exists(name_or_path)) {
    throw unknown_name("profile", name_or_path, built_in_names());
  }
  *this = read(name_or_path);
  if (lines_.empty()) throw Error("the profile '{}' sets no limit", name_or_path);
}

Profile Profile::read(const std::string& path, DataModel model) {
  Profile profile(model);
  InputFile file(path);
  while (const auto line = file.next_line()) {
    try {
      profile.add_text(*line);
    } catch (const Error& problem) {
      throw file.line_error("{}", problem.what());
    }
  }
  return profile;
}

void Profile::add_text(std::string_view text) {
  text_.emplace_back(text);
  if (is_conflict_marker(text))
    throw Error("'{}' marks a merge conflict; resolve that first", text.substr(0, 7));
  const std::vector<std::string> words = profile_words(text);
  if (words.empty()) return;
  if (lines_.empty() && GlibcUlps::starts_entry(words)) {
    glibc_.emplace();
    metric_ = Metric::steps;
    add_line(profile_words("* 0"));
  }
  if (glibc_) {
    if (const auto line = glibc_->translate(words)) add_line(*line);
  } else if (words.size() == 1) {
    throw Error("expected FUNCTION LIMIT [inside|outside LO:HI], not '{}'", excerpt(words[0]));
  } else if (words[0] == "version") {
    if (words.size() != 2 || words[1] != std::to_string(version))
      throw Error("this fpmath reads version {}, not '{}'", version, excerpt(words.back()));
    has_version_ = true;
  } else if (words[0] == "errno") {
    if (words.size() != 2 || words[1] != "required") throw Error("expected errno required");
    requires_errno_ = true;
  } else if (words[0] == "ulp") {
    const auto* found = std::ranges::find(metric_names, words[1]);
    if (found == metric_names.end() || words.size() != 2)
      throw Error("expected ulp exact, opencl or steps");
    metric_ = static_cast<Metric>(found - metric_names.begin());
  } else {
    add_line(words);
  }
}

void Profile::add_line(std::span<const std::string> words) {
  ProfileLine line = parse_profile_line(words, model_);
  line.place = text_.size() - 1;
  const std::string& function = words[0];
  if (std::ranges::count(words, "edges") > 0 && metric_ != Metric::opencl)
    throw Error("edges needs an earlier line: ulp opencl");
  const auto scope = [](const ProfileLine& one) {
    return std::tuple(one.is_measured(), one.output, one.rounding, one.denormals);
  };
  std::vector<ProfileLine>& lines = lines_[function];
  for (const ProfileLine& earlier : lines) {
    if (scope(earlier) == scope(line) &&
        (line.is_measured() ||
         (line.limit && earlier.limit && takes_all_of(*earlier.limit, *line.limit))))
      throw Error("{} is listed twice: an earlier line takes all its inputs", function);
  }
  lines.push_back(line);
  if (!line.limit || lines.size() <= Limit::max_pieces) return;
  // A line of `*` names no result, so any function shows how many of those apply.
  for (const Operation& operation : find_operation(function == "*" ? "exp" : function).outputs()) {
    for (const Rounding rounding : all_roundings) {
      for (const Denormals denormals : all_denormals) {
        const auto applies = [&](const ProfileLine& one) {
          return one.limit && one.is_for(operation, {rounding, denormals});
        };
        if (std::ranges::count_if(lines, applies) > Limit::max_pieces)
          throw Error("{} has more than {} lines", function, Limit::max_pieces);
      }
    }
  }
}

std::span<const ProfileLine> Profile::lines_of(const std::string& function) const {
  const auto found = lines_.find(function);
  return found != lines_.end() ? found->second : std::span<const ProfileLine>{};
}

std::vector<std::string> Profile::functions() const {
  std::vector<std::string> names;
  for (const auto& [function, lines] : lines_) {
    if (function != "*") names.push_back(function);
  }
  return names;
}

bool Profile::skips(const std::string& function) const {
  return std::ranges::any_of(lines_of(function), &ProfileLine::is_skipped);
}

bool Profile::has_measured_line() const {
  return std::ranges::any_of(lines_, [](const auto& function) {
    return std::ranges::any_of(function.second, &ProfileLine::is_measured);
  });
}

const ProfileLine* Profile::measured_line(const Operation& operation, Mode mode) const {
  for (const ProfileLine& line : lines_of(operation.name())) {
    if (line.is_measured() && line.is_for(operation, mode)) return &line;
  }
  return nullptr;
}

std::vector<LimitPiece> Profile::written(const std::string& function, const Operation& operation,
                                         Mode mode) const {
  std::vector<LimitPiece> pieces;
  // The lines that name the most come first.
  for (int named = 3; named >= 0; --named) {
    for (const ProfileLine& line : lines_of(function)) {
      if (line.limit && !line.is_measured() && narrowness(line) == named &&
          line.is_for(operation, mode) && leaves_inputs(pieces))
        pieces.push_back(*line.limit);
    }
  }
  return pieces;
}

bool Profile::takes_measured_limit(const Operation& operation, Mode mode) const {
  const std::vector<LimitPiece> own = written(operation.name(), operation, mode);
  // All pieces of a limit share one metric, and a measured one is in exact ULPs.
  if (!own.empty())
    return leaves_inputs(own) && metric_ == Metric::exact && own.size() < Limit::max_pieces;
  const ProfileLine* measured = measured_line(operation, mode);
  return (measured != nullptr && measured->limit) || written("*", operation, mode).empty();
}

bool Profile::covers(const Operation& operation, Mode mode) const {
  const ProfileLine* measured = measured_line(operation, mode);
  if (takes_measured_limit(operation, mode)) return measured != nullptr && measured->limit;
  const std::vector<LimitPiece> own = written(operation.name(), operation, mode);
  return !leaves_inputs(own.empty() ? written("*", operation, mode) : own);
}

Limit Profile::limit_with(const Operation& operation, Mode mode, const LimitPiece& measured) const {
  std::vector<LimitPiece> pieces = written(operation.name(), operation, mode);
  pieces.push_back(measured);
  return joined(Metric::exact, pieces);
}

std::optional<Limit> Profile::limit(const Operation& operation, std::span<const Range> ranges,
                                    Mode mode) const {
  const ProfileLine* measured = measured_line(operation, mode);
  if (measured != nullptr && measured->limit && takes_measured_limit(operation, mode))
    return limit_with(operation, mode, *measured->limit);
  std::vector<LimitPiece> lines = written(operation.name(), operation, mode);
  if (lines.empty()) lines = written("*", operation, mode);
  if (lines.empty()) return std::nullopt;
  const Limit limit = joined(metric_, lines);
  if (ranges.empty()) return limit;

  const NumberLine line(operation.argument_type());
  const auto applies = [&](const Limit& some) {
    return std::ranges::any_of(ranges[0].stretches, [&](const Stretch& stretch) {
      return some.over(line.value(stretch.first), line.value(stretch.last)).is_set();
    });
  };
  if (applies(limit)) return limit;
  // No limit holds in the range. With a limit in place of each `none`, one holds where a line is.
  for (LimitPiece& piece : lines) piece.is_none = false, piece.correctly_rounded = true;
  return applies(joined(metric_, lines)) ? std::optional(Limit{}) : std::nullopt;
}

}  // namespace fpmath::inline audit
