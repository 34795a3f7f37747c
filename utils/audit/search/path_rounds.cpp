#include "fpmath/utils/audit/search/path_rounds.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fpmath/utils/audit/listed.h"
#include "fpmath/utils/hard/window.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/oracle/types/undecidable.h"
#include "fpmath/utils/subject/path_inputs.h"
#include "fpmath/utils/subject/worker/contained.h"
#include "fpmath/utils/support/packing.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline audit {
namespace {

/// See `PathRequest::effort`.
constexpr std::uint64_t effort_of_round = 200'000;
constexpr std::size_t boxes_of_round = 64;
constexpr std::uint32_t samples_of_cluster = 1024;
/// The search for hard cases has so many windows a round, each of so many nominal seconds.
constexpr std::size_t most_hard_windows = 64;
constexpr double seconds_of_hard_window = 0x1p-10;

}  // namespace

PathRounds::PathRounds(const AuditContext& context, std::string job_name)
    : context_(context),
      job_name_(std::move(job_name)),
      learner_(path_learner(context.subject)),
      random_(Random(context.request.search.seed).next()),
      has_more_(!context.request.search.quick && !context.request.search.pinned) {
  const Trial& trial = context.trial;
  request_.ranges = stretches_of(ranges_or_all(trial.operation(), context.request.ranges));
  if (trial.excluded) request_.excluded = trial.excluded->text();
  request_.mode = trial.modes.front();
}

Paths PathRounds::ask(const PathRequest& request) {
  const Ranks* const job = context_.scheduler.workers().ranks;
  const Ranks& ranks = job != nullptr ? *job : Ranks::alone();
  auto found =
      unpacked<Paths>(ranks.all_gather(ranks.rank() == 0 ? packed(learner_(request)) : "").front());
  if (!found.obstacle.empty()) obstacle_ = found.obstacle;
  return found;
}

Paths PathRounds::learn() {
  // The probes lead to the paths of special values, and of whatever the function itself suggests.
  if (rounds_++ == 0) request_.starts = probes(context_.trial.operation());
  request_.seed = random_.next();
  request_.effort = effort_of_round;
  Paths found = ask(request_);
  if (context_.trial.modes.size() > 1 && obstacle_.empty()) learn_in_other_modes(found);
  has_more_ = obstacle_.empty() && (found.branches > 0 || found.paths.size() > 1);
  return found;
}

/// Most code takes the same branches in every mode, and one mode's work serves them all.
void PathRounds::learn_in_other_modes(Paths& found) {
  PathRequest request = request_;
  request.starts.clear();
  for (const std::vector<Input>& path : found.paths) request.starts.push_back(path.front());
  request.effort = 0;
  const std::vector<std::uint64_t> unreached = ask(request).unreached;
  for (const Mode mode : std::span(context_.trial.modes).subspan(1)) {
    request.mode = mode;
    Paths more = ask(request);
    if (obstacle_.empty() && more.unreached == unreached) continue;
    if (obstacle_.empty()) {
      PathRequest again = request_;
      again.mode = mode;
      more = ask(again);
    }
    std::ranges::move(more.paths, std::back_inserter(found.paths));
    std::ranges::move(more.spans, std::back_inserter(found.spans));
    if (!obstacle_.empty()) return;
  }
}

void PathRounds::learn_only() {
  if (!has_more_) return;
  const Paths found = learn();
  request_.starts.clear();
  for (const std::vector<Input>& path : found.paths) request_.starts.push_back(path.front());
}

std::vector<std::vector<Subtotal>> PathRounds::run_round() {
  const Paths found = learn();
  std::map<Input, double> errors;
  for (const std::vector<Input>& path : found.paths) {
    for (const Input& input : path) errors[input];
  }
  auto parts = judge_each(context_, errors, job_name_);
  std::vector<std::pair<double, Input>> worst;
  for (const std::vector<Input>& path : found.paths) {
    const Input& input =
        *std::ranges::max_element(path, {}, [&](const Input& one) { return errors[one]; });
    worst.emplace_back(errors[input], input);
  }

  const std::vector<Box> boxes = boxes_in(found.spans);
  const auto results = sample_boxes(context_, boxes, job_name_ + " box");
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (std::size_t mode = 0; mode < std::min(results[i].size(), parts.size()); ++mode) {
      const Tally& tally = results[i][mode];
      parts[mode].push_back(subtotal_of(context_.trial, boxes[i], tally));
      if (tally.judged() > 0) worst.emplace_back(tally.worst.error, tally.worst.at.input);
    }
  }

  std::ranges::sort(worst, std::greater());
  request_.starts.clear();
  for (const auto& [error, input] : worst) request_.starts.push_back(input);
  spans_ = found.spans;
  return parts;
}

std::vector<std::vector<Subtotal>> PathRounds::run_hard_cases() {
  const Operation& operation = context_.trial.operation();
  const NumberLine line(operation.argument_type());
  if (line.type().is_integer()) return {};
  // A path of many binades, or of much of the range, has hard cases anyway.
  const Stretch range{request_.ranges[0].front().first, request_.ranges[0].back().last};
  const UInt128 widest = std::min(range.width() / 2, UInt128{64} << line.info().fraction_width());
  // Other values of the later arguments make another curve, which takes time to prepare.
  const std::size_t most = most_hard_windows / (operation.arity() == 1 ? 1 : 4);
  std::map<Input, Curve> curves;
  std::vector<std::pair<const Curve*, Window>> windows;
  for (auto [fixed, span] : std::exchange(spans_, {})) {
    if (windows.size() == most || span.width() < samples_of_cluster || span.width() > widest)
      continue;
    fixed[0] = 0;
    const Curve& curve = curves.try_emplace(fixed, operation, fixed).first->second;
    const std::vector<Stretch> strata = curve.strata({span});
    if (strata.empty()) continue;
    const Stretch stratum = strata[random_.up_to(strata.size() - 1)];
    const Ordinal start = stratum.at(random_.wide_up_to(stratum.width()));
    windows.emplace_back(&curve, Window{stratum, start, seconds_of_hard_window, true});
  }

  const auto results = context_.scheduler.run<HardFindings>({
      .count = windows.size(),
      .key =
          [&](std::size_t i) {
            const auto& [curve, window] = windows[i];
            return fmt::format("{} window {:x} {:x} {:x}", job_name_,
                               fmt::join(curve->input(window.start), ","), window.inputs.first,
                               window.inputs.last);
          },
      .run =
          [&](std::size_t i, int) {
            return std::vector{examine({.curve = *windows[i].first, .bits = 0}, windows[i].second)};
          },
  });
  std::vector<Input> inputs;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    for (const HardFindings& found : results[i]) {
      for (const HardCase& one : found.cases) inputs.push_back(windows[i].first->input(one.x));
    }
  }
  if (inputs.empty()) return {};
  return judge_list(context_, std::move(inputs), job_name_ + " hard");
}

/// Only the first argument varies, so the others stay on the path, whole if it needs that.
std::vector<Box> PathRounds::boxes_in(const std::vector<PathSpan>& spans) {
  const Operation& operation = context_.trial.operation();
  const NumberLine line(operation.argument_type());
  const int shift = binade_group_shift(operation.argument_type());
  std::vector<Box> boxes;
  for (const auto& [input, span] : spans) {
    const Ordinal x = line.ordinal(input[0]);
    if (random_.up_to(spans.size() - 1) >= boxes_of_round || !line.finite().contains(x)) continue;
    // A box lies within a group of binades. Half of them are smaller, at any scale.
    const int most = std::min(shift, bit_width(span.width()) + 1);
    const auto scale = random_.up_to(1) == 0 ? shift : random_.up_to(most);
    const auto low_bits = static_cast<Ordinal>((UInt128{1} << scale) - 1);
    Box box{.sides = {}, .hint = input, .seed = random_.next(), .clusters = 2};
    box.cluster_size = samples_of_cluster;
    box.sides[0] = {std::max({x & ~low_bits, span.first, line.finite().first}),
                    std::min({x | low_bits, span.last, line.finite().last})};
    for (int k = 1; k < operation.arity(); ++k) {
      const Ordinal other = NumberLine(operation.argument_type(k)).ordinal(input[k]);
      box.sides[k] = {other, other};
    }
    if (box.sides[0].width() >= 16) boxes.push_back(box);
  }
  return boxes;
}

void PathRounds::describe(Row& row) {
  if (rounds_ == 0 || context_.scheduler.stopped()) return;
  const Trial& trial = context_.trial;
  PathRequest request = request_;
  request.mode = row.mode;
  request.effort = 0;
  if (row.tally.breaches.count > 0)
    request.measured = {row.tally.worst.at.input, row.tally.breaches.first.input};
  request.measured.erase(std::ranges::unique(request.measured).begin(), request.measured.end());
  const Paths found = obstacle_.empty() ? ask(request) : Paths{};
  row.unwatched = obstacle_;
  if (!obstacle_.empty()) return;

  BranchReport& report = row.branches.emplace(
      BranchReport{found.branches - found.unreached.size(), found.branches, found.unreached_lines});
  const auto mpfr = judge_for(trial.operation(), trial.limit);
  for (const Input& input : found.cover) {
    try {
      report.cover.push_back({input, mpfr->correct(input, row.mode.rounding)});
    } catch (const Undecidable&) {
      continue;
    }
  }
  for (std::size_t i = 0; i < std::min(found.sides.size(), request.measured.size()); ++i)
    report.failing_paths.emplace_back(request.measured[i], found.sides[i]);
}

}  // namespace fpmath::inline audit
