#include "fpmath/utils/audit/search/path_rounds.h"

#include <algorithm>

#include "fpmath/utils/audit/listed.h"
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

}  // namespace

PathRounds::PathRounds(const AuditContext& context, std::string job_name)
    : context_(context),
      job_name_(std::move(job_name)),
      learner_(path_learner(context.subject)),
      random_(Random(context.request.search.seed).next()),
      has_more_(!context.request.search.quick && !context.request.search.blind) {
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
  has_more_ = obstacle_.empty() && (found.branches > 0 || found.paths.size() > 1);
  return found;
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
  return parts;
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
