#include "fpmath/utils/audit/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "fpmath/utils/audit/plot/position_formula.h"
#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/audit/sweep/grid.h"
#include "fpmath/utils/inputs/case_file.h"
#include "fpmath/utils/subject/recorded.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline audit {
namespace {

/// A single range serves every real argument. An integer beside them takes all its values.
std::vector<Range> ranges_for(const Operation& operation, std::vector<std::string> texts,
                              Notation notation) {
  if (texts.size() == 1 && operation.arity() > 1) {
    texts.resize(operation.arity(), std::string(texts[0]));
    for (std::size_t k = 0; k < texts.size(); ++k) {
      if (operation.argument_type(k).is_integer() && !operation.type.is_integer()) texts[k] = "all";
    }
  }
  if (!texts.empty() && std::ssize(texts) != operation.arity()) {
    throw Error("{} needs --range once, {}", operation.name(),
                operation.arity() > 1
                    ? fmt::format("or once for each of its {} arguments", operation.arity())
                    : "not several times");
  }
  std::vector<Range> ranges;
  ranges.reserve(texts.size());
  for (const std::string& text : texts) {
    ranges.push_back(parse_range(operation, text, static_cast<int>(ranges.size()), notation));
  }
  return ranges;
}

/// Modes that have one limit, and so can share an audit.
struct LimitedModes {
  std::vector<Mode> modes;
  Limit limit;
};

std::vector<LimitedModes> profile_limits(const Profile& profile, const std::string& title,
                                         const Operation& operation, std::span<const Range> ranges,
                                         std::span<const Mode> modes) {
  std::vector<LimitedModes> groups;
  for (const Mode mode : modes) {
    const std::optional<Limit> limit = profile.limit(operation, ranges, mode);
    if (!limit) {
      const std::string where = profile.limit(operation, {}, mode) ? " in this range"
                                : profile.lines_of(operation.name()).empty()
                                    ? ""
                                    : fmt::format(" ({})", mode_text(mode));
      throw Error("the profile {0} has no line for {1}{2}; the line '{1} none' would set no limit",
                  title, operation.name(), where);
    }
    const auto same = std::ranges::find_if(groups, [&](const LimitedModes& group) {
      return limit_text(group.limit) == limit_text(*limit);
    });
    (same != groups.end() ? *same : groups.emplace_back(LimitedModes{{}, *limit}))
        .modes.push_back(mode);
  }
  return groups;
}

/// Tells of the functions that `quick` keeps from being swept.
void note_samples(Plan& plan) {
  std::vector<std::string> sampled;
  for (const auto& [subject, trial, request] : plan.audits) {
    if (!request.search.quick || request.list_only) continue;
    const Operation& operation = subject->operation();
    if (is_searched(operation, request) && !is_searched(operation, {.ranges = request.ranges}) &&
        std::ranges::count(sampled, operation.name()) == 0) {
      sampled.push_back(operation.name());
    }
  }
  if (sampled.empty()) return;
  plan.notes.push_back(fmt::format("--quick only samples {}, where every input could be tried",
                                   fmt::join(sampled, ", ")));
}

/// Throws `Error` if the limit speaks of what the operation's results do not have.
void require_fitting_limit(const Operation& operation, const Limit& limit) {
  const bool is_pair = operation.result_type().is_pair();
  if (is_pair && limit.correctly_rounded) {
    throw Error("a {} result is not rounded; give it --max-rel or --max-abs",
                operation.result_type().name());
  }
  if (operation.is_judged_by_distance() && limit.metric != Metric::exact)
    throw Error("the profile's kind of ULP is not defined for {}", operation.name());
}

/// Tells of the functions that are swept although the user set the length of a search.
void note_unused_budget(Plan& plan) {
  std::vector<std::string> swept;
  for (const auto& [subject, trial, request] : plan.audits) {
    const Operation& operation = subject->operation();
    if (request.search.wanted && !request.search.quick && !request.sweep &&
        !is_searched(operation, request) && std::ranges::count(swept, operation.name()) == 0) {
      swept.push_back(operation.name());
    }
  }
  if (swept.empty()) return;
  const SearchOptions& search = plan.audits[0].request.search;
  plan.notes.push_back(fmt::format("{} has no effect on {}, where every input is tried",
                                   search.forced  ? "--search"
                                   : search.count ? "--count"
                                                  : "--budget",
                                   fmt::join(swept, ", ")));
}

struct Cases {
  std::vector<Input> inputs;
  std::vector<std::string> readings;
};

/// Each operation's inputs from all the files.
std::vector<Cases> read_cases(const AuditOptions& options, std::span<const Operation> operations,
                              Plan& plan) {
  std::vector<Cases> all(operations.size());
  for (const std::string& path : options.case_files) {
    const CaseFile file = read_case_file(path, operations, options.notation, options.table);
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].inputs.insert(all[i].inputs.end(), file.inputs[i].begin(), file.inputs[i].end());
      if (file.first_line.empty()) continue;
      all[i].readings.push_back(fmt::format("{} is read as {}", file.first_line,
                                            operations[i].call(file.inputs[i].front())));
    }
    if (file.other_lines > 0) {
      plan.notes.push_back(
          fmt::format("{}: lines for other functions: {}", path, with_commas(file.other_lines)));
    }
  }
  return all;
}

std::string list_name(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const std::string& path : paths) names.push_back(std::filesystem::path(path).filename());
  return fmt::format("{}", fmt::join(names, "+"));
}

}  // namespace

Plan plan_audits(Selection selection, const AuditOptions& options) {
  std::vector<Mode> modes;
  for (const Denormals denormals : options.denormals) {
    for (const Rounding rounding : options.roundings) modes.push_back({rounding, denormals});
  }
  std::optional<Profile> profile;
  if (!options.profile.empty()) profile.emplace(options.profile);
  std::vector<Operation> operations;
  for (const auto& subject : selection.subjects) {
    if (std::ranges::count(operations, subject->operation()) == 0)
      operations.push_back(subject->operation());
  }

  Plan plan;
  plan.left_out = std::move(selection.left_out);
  plan.notes = std::move(selection.notes);
  const auto cases = read_cases(options, operations, plan);
  for (std::unique_ptr<Subject>& subject : selection.subjects) {
    const Operation operation = subject->operation();
    for (const Mode mode : modes) subject->require(mode);
    AuditRequest request = options.request;
    const Cases& own = cases[std::ranges::find(operations, operation) - operations.begin()];
    request.list = own.inputs;
    if (options.mirrored) add_mirror_images(operation, request.list);
    request.list_readings = own.readings;
    request.list_name = list_name(options.case_files);
    request.list_only =
        !options.case_files.empty() && options.ranges.empty() && !request.search.wanted;
    if (const auto* recorded = dynamic_cast<const RecordedSubject*>(subject.get())) {
      request.list = recorded->recording().inputs;
      request.list_readings = recorded->recording().readings;
      request.list_name = "recorded";
      request.list_only = true;
      if (recorded->has_signals()) {
        if (request.flags.errno_policy == ErrnoPolicy::required)
          throw Error("{} records no errno", subject->info().library);
        request.flags.judged = true;
        request.flags.errno_policy = ErrnoPolicy::ignored;
      }
    }
    std::optional<Condition> excluded;
    std::vector<LimitedModes> groups{{modes, options.limit}};
    try {
      request.ranges = ranges_for(operation, options.ranges, options.notation);
      // Whoever gave one range did not ask for all its combinations, which may take hours.
      if (request.ranges.size() > options.ranges.size() &&
          size_of(request.ranges) > most_to_sweep_anyway)
        request.search.wanted = true;
      if (profile)
        groups = profile_limits(*profile, options.profile, operation, request.ranges, modes);
      for (const LimitedModes& group : groups) require_fitting_limit(operation, group.limit);
      if (options.excluded) excluded.emplace(operation, *options.excluded);
      if (!request.plot.by.empty()) PositionFormula::check(operation, request.plot.by);
      if (request.shape) require_outline(operation);
      if (request.shape && request.list_only) throw Error("--shape needs a range, not a list");
      if (!options.case_files.empty() && request.list.empty()) {
        throw Error("{} has no input for {}", request.list_name, operation.name());
      }
    } catch (const Error& unfit) {
      const bool last_chance = plan.audits.empty() && &subject == &selection.subjects.back();
      if (!selection.is_all || last_chance) throw;
      const LeftOut function{operation.name(), subject->info().library, unfit.what()};
      // A function with several results is named once.
      if (std::ranges::count(plan.left_out, function) == 0) plan.left_out.push_back(function);
      continue;
    }

    const std::shared_ptr<const Subject> shared = std::move(subject);
    for (const auto& [its_modes, limit] : groups) {
      if (groups.size() > 1) request.job_prefix = mode_text(its_modes.front()) + ": ";
      plan.audits.push_back({shared, {*shared, its_modes, limit, excluded}, request});
    }
  }
  note_samples(plan);
  note_unused_budget(plan);
  return plan;
}

}  // namespace fpmath::inline audit
