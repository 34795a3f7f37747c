#include "fpmath/benchmarks/slowest_path.h"

#include <algorithm>
#include <limits>
#include <set>

#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/subject/path_inputs.h"
#include "fpmath/utils/subject/worker/contained.h"

namespace fpmath {
namespace {

/// See `PathRequest::effort`.
constexpr std::uint64_t effort_for_timing = 200'000;
/// The calls of one timing, and the timings of a path in one heat.
constexpr std::size_t calls_of_heat = 256;
constexpr int timings_of_heat = 2;

struct TimedPath {
  const std::vector<Input>* inputs;
  /// The least so far, since noise only adds time.
  double seconds = std::numeric_limits<double>::infinity();
};

}  // namespace

std::string obstacle_to_watching(const Subject& subject) {
  const PathRequest nothing{.ranges = stretches_of(ranges_or_all(subject.operation(), {}))};
  return path_learner(subject)(nothing).obstacle;
}

SlowestPath slowest_path(const Subject& subject, const Workload& workload, Mode mode,
                         const Batch& sample, const std::function<double(const Batch&)>& time) {
  const Operation& operation = subject.operation();
  std::vector<Input> drawn;
  drawn.reserve(sample.count);
  for (std::size_t i = 0; i < sample.count; ++i)
    drawn.push_back(input_at(operation.signature, sample, i));

  const PathLearner learner = path_learner(subject);
  // A watched call that failed gives its input, and the subject may fail there too.
  const auto give_up = [&](const Paths& failed) {
    for (const std::vector<Input>& path : failed.paths) {
      const std::vector<Input> lanes(subject.lanes(), path.front());
      time(Columns(operation.signature, lanes).batch());
    }
    return SlowestPath{failed.obstacle};
  };
  PathRequest request{.ranges = stretches_of(ranges_or_all(operation, workload.ranges)),
                      .mode = mode};
  std::set<Input> starts(drawn.begin(), drawn.end());
  if (workload.cases.empty()) {
    request.starts = probes(operation);
    request.effort = effort_for_timing;
    const Paths learned = learner(request);
    if (!learned.obstacle.empty()) return give_up(learned);
    for (const std::vector<Input>& path : learned.paths) starts.insert(path.begin(), path.end());
  }
  request.starts.assign(starts.begin(), starts.end());
  request.effort = 0;
  const Paths sorted = learner(request);
  if (!sorted.obstacle.empty()) return give_up(sorted);
  if (sorted.paths.empty()) return {"no input could be called"};

  // In each heat the slower half goes on, and is timed again.
  std::vector<TimedPath> left;
  left.reserve(sorted.paths.size());
  for (const std::vector<Input>& path : sorted.paths) left.push_back({&path});
  do {
    for (TimedPath& path : left) {
      const Columns calls = Workload{"", {}, *path.inputs}.draw(operation, calls_of_heat);
      for (int i = 0; i < timings_of_heat; ++i)
        path.seconds = std::min(path.seconds, time(calls.batch()));
    }
    std::ranges::sort(left, std::greater(), &TimedPath::seconds);
    left.resize((left.size() + 1) / 2);
  } while (left.size() > 1);

  const std::set<Input> own(left.front().inputs->begin(), left.front().inputs->end());
  const auto taking = std::ranges::count_if(drawn, [&](const Input& x) { return own.contains(x); });
  return {.inputs = *left.front().inputs,
          .share = static_cast<double>(taking) / static_cast<double>(drawn.size()),
          .paths = sorted.paths.size()};
}

}  // namespace fpmath
