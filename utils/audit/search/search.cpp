#include "fpmath/utils/audit/search/search.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <set>

#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/audit/flags/flag_watch.h"
#include "fpmath/utils/audit/listed.h"
#include "fpmath/utils/audit/search/box.h"
#include "fpmath/utils/audit/search/cluster.h"
#include "fpmath/utils/audit/search/fixed_sample.h"
#include "fpmath/utils/audit/search/fused_ties.h"
#include "fpmath/utils/audit/search/hard_rounds.h"
#include "fpmath/utils/audit/search/path_rounds.h"
#include "fpmath/utils/audit/search/released_work.h"
#include "fpmath/utils/audit/search/stages.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/inputs/by_result.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/traps.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/parallel.h"
#include "fpmath/utils/support/random.h"
#include "fpmath/utils/support/sort_unique.h"

namespace fpmath::inline audit {
namespace {

/// The boxes that are split after each round.
constexpr std::size_t beam_width = 24;
/// A box with fewer inputs is not split.
constexpr double smallest_box = 1 << 16;
/// The samples of a cluster in the first descent. They double twice in the next ones.
constexpr std::uint32_t first_samples = 2048;
/// So many times more fit a launch of a GPU's kernel.
constexpr std::uint32_t device_factor = 32;
/// The boxes of a survey that are chosen by their results.
constexpr std::size_t boxes_by_result = 512;
/// With fewer inputs from each survey, a search might never reach its count.
constexpr std::uint64_t least_gain = 1024;

/// At most `count` nearly equal parts.
std::vector<Stretch> divide(const Stretch& whole, std::uint64_t count) {
  const UInt128 size = whole.width() / count + 1;
  std::vector<Stretch> parts;
  for (std::uint64_t i = 0; i < count && i * size <= whole.width(); ++i) {
    parts.push_back({whole.at(i * size), whole.at(std::min(whole.width(), i * size + (size - 1)))});
  }
  return parts;
}

/// Adds the integers of `stretches` once more, as a part for each sign and number of bits. Equal
/// parts alone would leave out all small ones.
void add_every_scale(const std::vector<Stretch>& stretches, std::vector<Stretch>& parts) {
  for (const Stretch& stretch : stretches) {
    for (Ordinal low = 1; low < Ordinal{1} << 64; low *= 2) {
      for (const Stretch& scale : {Stretch{low, 2 * low - 1}, Stretch{-2 * low, -low - 1}}) {
        if (const auto both = overlap(scale, stretch)) parts.push_back(*both);
      }
    }
  }
}

bool judges_clusters_on_device(const Subject& subject) {
  return subject.device_auditor() != nullptr && subject.device_auditor()->judges_clusters();
}

/// The boxes in a checkpoint whose search did not start by learning paths, as none of 579190f did.
std::uint64_t boxes_without_paths(const Scheduler& scheduler) {
  return scheduler.recorded("path ").empty() ? scheduler.recorded("box ").size() : 0;
}

class Search {
 public:
  explicit Search(const AuditContext& context)
      : context_(context),
        operation_(context.trial.operation()),
        line_(operation_.argument_type()),
        shift_(binade_group_shift(operation_.argument_type())),
        ranges_(ranges_or_all(operation_, context.request.ranges)),
        factor_(judges_clusters_on_device(context.trial.subject) ? device_factor : 1),
        random_(context.request.search.seed),
        groups_(context.trial.modes.size()),
        fixed_(groups_.size()),
        stages_(context),
        rejudged_(groups_.size()),
        unwatched_boxes_(boxes_without_paths(context.scheduler)),
        paths_(context, unwatched_boxes_ > 0 ? "later path" : "path"),
        apart_groups_(groups_.size()) {
    ranges_.resize(max_arguments, {"", {{0, 0}}});
  }

  void run() {
    add_list(probes(operation_), true);
    add_recalled();
    const auto sample = fixed_sample(operation_, std::span(ranges_).first(operation_.arity()));
    const auto sample_parts = judge_fixed("random sample", sample, "fixed");
    const auto trap_parts = judge_list(context_, within_ranges(traps(operation_)), "traps");
    const auto released = released_work(context_);
    add_parts(released);
    if (is_quick()) {
      add_parts(trap_parts);
      add_parts(sample_parts);
      std::vector<Box> boxes = strata(0);
      add_by_result(boxes);
      refine(std::move(boxes), first_samples);
      add_if_revealing(judge_fused_ties(0));
    } else if (!released.empty() && finished()) {
      // A finished search keeps its figures, unless they hide a fault.
      add_if_revealing(trap_parts);
      add_if_revealing(sample_parts);
      add_if_revealing(judge_fused_ties(0));
      add_hard_cases();
    } else {
      add_parts(trap_parts);
      add_paths();
      survey_and_descend(sample_parts);
    }
    for (std::size_t mode = 0; mode < groups_.size(); ++mode) {
      for (const auto& [group, part] : apart_groups_[mode]) merge_part(groups_[mode], part);
    }
    if (path_rounds_ == 0 && paths_.has_more() && !context_.scheduler.stopped())
      add_if_revealing(paths_.run_round());
    add_rows();
  }

 private:
  [[nodiscard]] bool is_quick() const { return context_.request.search.quick; }

  /// `sample_parts` are the verdicts of the fixed sample.
  void survey_and_descend(const std::vector<std::vector<Subtotal>>& sample_parts) {
    for (int epoch = 0; epoch == 0 || !finished(); ++epoch) {
      const std::uint64_t earlier_inputs = inputs_;
      if (epoch > 0) add_aimed();
      const std::uint32_t samples = first_samples << std::min(2 * epoch, 3);
      // The first round of all is run whatever the budget, so that every binade is seen.
      std::vector<Box> boxes = strata(epoch);
      add_by_result(boxes);
      boxes = refine(std::move(boxes), std::min(samples, 4 * first_samples), epoch == 0);
      if (epoch == 0) add_if_revealing(sample_parts);
      if (inputs_ == 0 && context_.trial.excluded) break;
      add_apart(judge_fused_ties(epoch));
      add_hard_cases();
      add_paths();
      // Within three descents no group is chosen twice, so that the runners-up get their turn.
      std::set<Ordinal> visited;
      for (const Box& box : boxes) visited.insert(box.sides[0].first >> shift_);
      while (!boxes.empty() && !finished()) {
        boxes = refine(boxes, samples);
        // Dense samples make a descent long, and must not crowd out the aimed inputs.
        if (inputs_ / 2048 > (aimed_rounds_ + 1) * aimed_count(operation_)) add_aimed();
        add_hard_cases();
        add_paths();
      }
      resting_.merge(visited);
      if (epoch % 3 == 2) resting_.clear();
      if (is_starved(inputs_ - earlier_inputs)) {
        context_.audit.warn("search_ended",
                            "the search ended early, since --exclude leaves it so few inputs");
        break;
      }
    }
  }

  void add_aimed() {
    if (operation_.function->series) return;
    ++aimed_rounds_;
    add_list(aimed_inputs(operation_, aimed_count(operation_), random_.next()), false);
  }

  [[nodiscard]] bool finished() const {
    const SearchOptions& options = context_.request.search;
    const double done = options.count ? static_cast<double>(inputs_ + apart_inputs_) /
                                            static_cast<double>(*options.count)
                                      : context_.progress.seconds() / options.seconds;
    context_.progress.show(std::min(done, 1.0));
    return context_.scheduler.stopped() || context_.scheduler.any(done >= 1);
  }

  /// Whether the exclusion left a whole survey and its descent too few inputs to go on.
  [[nodiscard]] bool is_starved(std::uint64_t gained) const {
    return context_.trial.excluded && context_.request.search.count && gained < least_gain &&
           !finished();
  }

  void add_part(std::size_t mode, const Subtotal& part) {
    merge_part(groups_[mode], part);
    if (mode == 0) inputs_ += part.tally.inputs();
  }

  void merge_part(std::map<Encoding, Subtotal>& groups, const Subtotal& part) const {
    const auto [entry, is_new] = groups.try_emplace(part.first >> shift_, part);
    if (is_new) return;
    Subtotal& group = entry->second;
    group.first = std::min(group.first, part.first);
    group.last = std::max(group.last, part.last);
    group.tally.merge(part.tally);
  }

  [[nodiscard]] NumberLine line_of(int argument) const {
    return NumberLine(operation_.argument_type(argument));
  }

  /// Whether `holds(argument, ordinal)` for each argument.
  template <typename Predicate>
  [[nodiscard]] bool is_inside(const Input& input, const Predicate& holds) const {
    for (int k = 0; k < operation_.arity(); ++k) {
      if (!holds(k, line_of(k).ordinal(input[k]))) return false;
    }
    return true;
  }

  void add_parts(const std::vector<std::vector<Subtotal>>& parts) {
    for (std::size_t mode = 0; mode < parts.size(); ++mode) {
      for (const Subtotal& part : parts[mode]) add_part(mode, part);
    }
  }

  [[nodiscard]] std::vector<Input> within_ranges(std::vector<Input> inputs) const {
    std::erase_if(inputs, [&](const Input& input) {
      return !is_inside(input, [&](int k, Ordinal x) { return ranges_[k].contains(x); });
    });
    return inputs;
  }

  /// Judges those of `inputs` that are in the ranges, and the ranges' corners.
  void add_list(std::vector<Input> inputs, bool are_probes) {
    inputs = within_ranges(std::move(inputs));
    for (const Stretch& x : ranges_[0].stretches) {
      for (const Stretch& y : ranges_[1].stretches) {
        for (const Ordinal Stretch::* end : {&Stretch::first, &Stretch::last}) {
          const std::array corner{x.*end, y.*end, ranges_[2].stretches[0].*end,
                                  ranges_[3].stretches[0].*end};
          Input& input = inputs.emplace_back();
          for (int k = 0; k < operation_.arity(); ++k) input[k] = line_of(k).encoding(corner[k]);
        }
      }
    }
    sort_unique(inputs);
    add_parts(are_probes ? judge_fixed("probes", inputs, "list") : judge_list(context_, inputs));
  }

  /// Judges a fixed sample, and keeps its rows.
  std::vector<std::vector<Subtotal>> judge_fixed(const std::string& name,
                                                 const std::vector<Input>& inputs,
                                                 std::string_view job_name) {
    FlagWatch* const watch = context_.flag_watch;
    const std::size_t first_job = watch != nullptr ? watch->jobs() : 0;
    auto parts = judge_list(context_, inputs, job_name);
    std::vector<Row> rows = list_rows(context_.trial, name, inputs, parts);
    for (std::size_t mode = 0; mode < rows.size(); ++mode) {
      if (watch != nullptr && rows[mode].mode.denormals == Denormals::ieee)
        rows[mode].flags = watch->report_since(first_job, mode);
      fixed_[mode].push_back(std::move(rows[mode]));
    }
    return parts;
  }

  [[nodiscard]] Tally seen(std::size_t mode) const {
    Tally all;
    for (const auto& [group, part] : groups_[mode]) all.merge(part.tally);
    return all;
  }

  /// They join the search's own figures only if those would hide a fault without them.
  void add_if_revealing(const std::vector<std::vector<Subtotal>>& parts) {
    for (std::size_t mode = 0; mode < parts.size(); ++mode) {
      Tally all;
      for (const Subtotal& part : parts[mode]) all.merge(part.tally);
      if (reveals_more(all, seen(mode))) return add_parts(parts);
    }
  }

  [[nodiscard]] bool wants_hard_cases() const {
    for (std::size_t mode = 0; mode < groups_.size(); ++mode) {
      if (calls_for_hard_cases(seen(mode), context_.trial.modes[mode].rounding,
                               context_.trial.limit))
        return true;
    }
    return false;
  }

  /// While some mode calls for them, the first survey is followed by several rounds, of which one
  /// is run whatever the budget. Later ones take about half of the time of a fast subject.
  void add_hard_cases() {
    constexpr std::uint64_t first_rounds = 6;
    constexpr std::uint64_t inputs_between = 1 << 24;
    if (!hard_)
      hard_ = std::make_unique<HardRounds>(context_, std::span(ranges_).first(operation_.arity()));
    for (; hard_rounds_ < first_rounds + inputs_ / factor_ / inputs_between && hard_->has_more() &&
           wants_hard_cases();
         ++hard_rounds_) {
      const bool owed = hard_rounds_ == 0 && !context_.scheduler.stopped();
      if (!owed && finished()) return;
      if (owed) add_parts(hard_->run_built_in());
      add_parts(hard_->run_round());
      add_apart(paths_.run_hard_cases());
    }
  }

  /// The first round is run whatever the budget. The next are due after so many boxes of the rest
  /// of the search, a number that grows slowly. A resumed search first does what it did before.
  void add_paths() {
    constexpr std::uint64_t boxes_between = 1024;
    const std::uint64_t due = boxes_between * path_rounds_ * (path_rounds_ + 8) / 8;
    if (!paths_.has_more() || context_.scheduler.stopped() || boxes_ < unwatched_boxes_ + due ||
        (boxes_ > 0 && finished()))
      return;
    ++path_rounds_;
    add_apart(paths_.run_round());
  }

  std::vector<std::vector<Subtotal>> judge_fused_ties(int epoch) {
    const std::uint64_t seed = Random(context_.request.search.seed).next() + epoch;
    std::vector<Input> inputs = within_ranges(fused_ties(operation_, seed));
    if (inputs.empty()) return {};
    return judge_list(context_, std::move(inputs), "ties");
  }

  void add_apart(const std::vector<std::vector<Subtotal>>& parts) {
    for (std::size_t mode = 0; mode < parts.size(); ++mode) {
      for (const Subtotal& part : parts[mode]) {
        merge_part(apart_groups_[mode], part);
        if (mode == 0) apart_inputs_ += part.tally.inputs();
      }
    }
  }

  void add_recalled() {
    const auto parts =
        judge_list(context_, within_ranges(context_.request.search.recalled), "case", 1);
    add_parts(parts);
    for (std::size_t mode = 0; mode < parts.size(); ++mode) {
      for (const Subtotal& part : parts[mode]) {
        Row alone{"", "", Method::list, context_.trial.modes[mode]};
        summarise(context_.trial, {&part, 1}, false, alone);
        if (alone.tally.judged() > 0) rejudged_[mode].push_back(alone.tally.worst);
      }
    }
  }

  [[nodiscard]] std::optional<Input> hint_for(const Box& box, const Input& input) const {
    const bool inside =
        is_inside(input, [&](int k, Ordinal x) { return box.sides[k].contains(x); });
    return inside ? std::optional(input) : std::nullopt;
  }

  /// The finite part of an argument's range, if it has one.
  [[nodiscard]] std::vector<Stretch> finite_part(int argument) const {
    const Stretch finite = argument < operation_.arity() ? line_of(argument).finite() : Stretch{};
    std::vector<Stretch> parts;
    for (const Stretch& stretch : ranges_[argument].stretches) {
      parts.push_back(overlap(stretch, finite).value_or(stretch));
    }
    return parts;
  }

  /// Boxes that cover the first argument, each within a group of binades. For the second argument
  /// each takes a slice at random, and the slice that holds its group's worst input so far.
  /// A group that MPFR judges and that shows no fault is taken in one survey of eight.
  std::vector<Box> strata(int epoch) {
    std::vector<Stretch> slices;
    for (const Stretch& stretch : finite_part(1)) {
      for (const Stretch& slice : divide(stretch, 64)) slices.push_back(slice);
    }
    std::vector<Stretch> sides;
    for (const Stretch& stretch : finite_part(0)) {
      for (Ordinal group = stretch.first >> shift_; group <= stretch.last >> shift_; ++group) {
        const Ordinal first = group * (Ordinal{1} << shift_);
        sides.push_back({std::max(first, stretch.first),
                         std::min(first | ((Ordinal{1} << shift_) - 1), stretch.last)});
      }
    }
    if (operation_.type.is_integer()) {
      add_every_scale(finite_part(0), sides);
      add_every_scale(finite_part(1), slices);
    }

    std::vector<Box> boxes;
    const auto& groups = groups_[random_.up_to(groups_.size() - 1)];
    for (const Stretch& side : sides) {
      const auto group = groups.find(line_.encoding(side.first) >> shift_);
      const bool dull = operation_.arity() == 1 && sides.size() > 16 &&
                        costly_.contains(side.first >> shift_) && group != groups.end() &&
                        group->second.tally.misrounded() == 0;
      if (epoch > 0 && dull && random_.up_to(7) != 0) continue;
      const std::size_t chosen = random_.up_to(slices.size() - 1);
      for (const Stretch& part : divide(side, std::max<std::size_t>(1, 128 / sides.size()))) {
        for (std::size_t i = 0; i < slices.size(); ++i) {
          Box box{{part, slices[i], finite_part(2).back(), finite_part(3).back()}};
          if (group != groups.end() && !is_quick())
            box.hint = hint_for(box, group->second.tally.worst.at.input);
          if (i == chosen || box.hint) boxes.push_back(box);
        }
      }
    }
    return boxes;
  }

  /// Small boxes on the regions where the results are finite and not zero.
  void add_by_result(std::vector<Box>& boxes) {
    if (operation_.arity() == 1 || !operation_.function->series) return;
    const auto ranges = std::span(ranges_).first(operation_.arity());
    const std::uint64_t seed = random_.next();
    std::vector<std::optional<ResultRegion>> regions(boxes_by_result);
    parallel_for(regions.size(), context_.threads(), [&](std::size_t i, int) {
      Random random(Random(seed + i).next());
      regions[i] = choose_by_result(operation_, ranges, random);
    });
    for (const std::optional<ResultRegion>& found : regions) {
      if (!found) continue;
      const ResultRegion& region = *found;
      Box& box = boxes.emplace_back(Box{.sides = {}, .hint = region.input});
      for (int k = 0; k < operation_.arity(); ++k) {
        // A quarter of a binade lies within a group.
        const NumberLine line(operation_.argument_type(k));
        const Ordinal x = line.ordinal(region.input[k]);
        const Ordinal low_bits =
            line.type().is_integer() ? 0 : static_cast<Ordinal>(line.info().min_normal() / 4) - 1;
        const Stretch near{x & ~low_bits, x | low_bits};
        const auto within = std::ranges::find_if(ranges[k].stretches,
                                                 [&](const Stretch& s) { return s.contains(x); });
        box.sides[k] = overlap(near, k == 0 ? region.around : *within).value_or(Stretch{x, x});
      }
    }
  }

  void add_boxes(const std::vector<Box>& boxes, const std::vector<std::vector<Tally>>& results) {
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      for (std::size_t mode = 0; mode < std::min(results[i].size(), groups_.size()); ++mode)
        add_part(mode, subtotal_of(context_.trial, boxes[i], results[i][mode]));
    }
  }

  /// Samples the boxes, and returns the quarters of those with the largest errors.
  std::vector<Box> refine(std::vector<Box> boxes, std::uint32_t samples,
                          bool first_survey = false) {
    // The errors of a periodic function vary within any large box, so it gets more clusters.
    const int split = operation_.function->oscillation.radians && samples > first_samples ? 2 : 1;
    for (Box& box : boxes) {
      box.seed = random_.next();
      box.clusters = 2 * split;
      box.cluster_size = samples * factor_ / split;
      box.is_dense = !first_survey && !is_quick() && !context_.request.search.pinned;
    }
    const auto results = sample_boxes(context_, boxes, "box");
    for (std::size_t i = 0; i < boxes.size(); ++i)
      boxes_ += work_of(operation_, boxes[i], results[i]);
    add_boxes(boxes, results);
    stages_.note(inputs_, [&](std::size_t mode) { return seen(mode); });
    for (std::size_t i = 0; first_survey && i < boxes.size(); ++i) {
      if (!results[i].empty() && results[i][0].inputs() < samples)
        costly_.insert(boxes[i].sides[0].first >> shift_);
    }
    if (context_.scheduler.stopped()) return {};

    std::vector<Box> quarters;
    for (const auto& [i, worst] : choose(boxes, results)) {
      if (!is_exhausted(operation_, boxes[i], results[i])) add_quarters(boxes[i], worst, quarters);
    }
    return quarters;
  }

  /// The boxes to split, each with its worst input. No group of binades gets more than a third of
  /// a mode's share: a peak that is broad would otherwise hide a narrow one that is higher.
  [[nodiscard]] std::map<std::size_t, Input> choose(
      const std::vector<Box>& boxes, const std::vector<std::vector<Tally>>& results) const {
    const std::size_t share = std::max<std::size_t>(6, beam_width / groups_.size());
    std::map<std::size_t, Input> chosen;
    std::vector<std::size_t> order(boxes.size());
    for (std::size_t mode = 0; mode < groups_.size(); ++mode) {
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, std::greater(),
                               [&](std::size_t i) { return results[i][mode].worst.error; });
      std::map<Ordinal, std::size_t> in_group;
      std::size_t taken = 0;
      for (const std::size_t i : order) {
        const Ordinal group = boxes[i].sides[0].first >> shift_;
        if (resting_.contains(group) || in_group[group]++ >= share / 3) continue;
        chosen.emplace(i, results[i][mode].worst.at.input);
        if (++taken == share) break;
      }
    }
    return chosen;
  }

  void add_quarters(const Box& box, const Input& worst, std::vector<Box>& quarters) const {
    const auto& [x, y, z, w] = box.sides;
    if ((static_cast<double>(x.width()) + 1) * (static_cast<double>(y.width()) + 1) < smallest_box)
      return;
    const std::uint64_t y_parts = x.width() == 0 ? 4 : y.width() == 0 ? 1 : 2;
    for (const Stretch& x_part : divide(x, 4 / y_parts)) {
      for (const Stretch& y_part : divide(y, y_parts)) {
        Box& quarter = quarters.emplace_back(Box{{x_part, y_part, z, w}});
        quarter.hint = hint_for(quarter, worst);
      }
    }
  }

  void add_rows() {
    const auto ranges = std::span(ranges_).first(operation_.arity());
    for (std::size_t mode = 0; mode < groups_.size(); ++mode) {
      Row row{name_of_row(ranges), describe(ranges, operation_), Method::search,
              context_.trial.modes[mode], context_.scheduler.stopped()};
      std::vector<Subtotal> parts;
      for (const auto& [group, part] : groups_[mode]) parts.push_back(part);
      summarise(context_.trial, parts, true, row);
      row.fixed_samples = std::move(fixed_[mode]);
      row.fixed_samples.push_back(stages_.row(mode));
      if (hard_) row.hard = hard_->evidence(mode);
      row.rejudged = std::move(rejudged_[mode]);
      paths_.describe(row);
      context_.audit.rows.push_back(std::move(row));
    }
  }

  const AuditContext& context_;
  const Operation& operation_;
  NumberLine line_;
  int shift_;
  /// Those past the last argument hold only 0.
  std::vector<Range> ranges_;
  /// For the size of clusters.
  std::uint32_t factor_;
  Random random_;
  /// For each mode, the verdicts so far by the first argument's group of binades.
  std::vector<std::map<Encoding, Subtotal>> groups_;
  /// For each mode.
  std::vector<std::vector<Row>> fixed_;
  Stages stages_;
  std::vector<std::vector<Worst>> rejudged_;
  std::uint64_t unwatched_boxes_;
  PathRounds paths_;
  /// The verdicts and inputs of `paths_` and of `fused_ties`. They steer nothing else, and join the
  /// others at the end.
  std::vector<std::map<Encoding, Subtotal>> apart_groups_;
  std::uint64_t apart_inputs_ = 0;
  std::uint64_t path_rounds_ = 0;
  /// Each counts as its `work_of`.
  std::uint64_t boxes_ = 0;
  /// The groups that are surveyed but not refined for now.
  std::set<Ordinal> resting_;
  /// The groups that no polynomial served in the first survey.
  std::set<Ordinal> costly_;
  std::unique_ptr<HardRounds> hard_;
  std::uint64_t hard_rounds_ = 0;
  std::uint64_t aimed_rounds_ = 0;
  std::uint64_t inputs_ = 0;
};

}  // namespace

void audit_by_search(const AuditContext& context) { Search(context).run(); }

}  // namespace fpmath::inline audit
