// An audit's search climbs towards large errors, which takes an exact value for every input. This
// one needs none where the subjects agree, so it spreads many more inputs, around the same places.
#include <algorithm>

#include "fpmath/utils/audit/search/fixed_sample.h"
#include "fpmath/utils/diff/drivers.h"
#include "fpmath/utils/inputs/aimed.h"
#include "fpmath/utils/inputs/by_result.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/traps.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/path_inputs.h"
#include "fpmath/utils/support/packing.h"
#include "fpmath/utils/support/sort_unique.h"

namespace fpmath::diff {
namespace {

/// Without a count or a budget, a search ends at so many inputs, or at so many differences, since
/// each of those costs an exact value.
constexpr std::uint64_t usual_inputs = 1 << 24;
constexpr std::uint64_t usual_differences = 1 << 18;

/// Draws inputs from the ranges. A *landmark* is an input near which subjects tend to go wrong.
class Sampler {
 public:
  Sampler(const Operation& operation, const AuditRequest& request, std::span<const Range> ranges)
      : ranges_(ranges), landmarks_(probes(operation)) {
    for (const Type type : operation.signature.arguments()) lines_.emplace_back(type);
    const auto add = [&](const std::vector<Input>& more) {
      landmarks_.insert(landmarks_.end(), more.begin(), more.end());
    };
    add(traps(operation));
    add(request.search.recalled);
    if (!operation.function->series) {
      add(aimed_inputs(operation, aimed_count(operation), request.search.seed));
    } else if (operation.arity() > 1) {
      Random random(request.search.seed);
      for (int i = 0; i < 512; ++i) {
        if (const auto region = choose_by_result(operation, ranges, random)) add({region->input});
      }
    }
    std::erase_if(landmarks_, [&](const Input& input) { return !is_in_ranges(input); });
    add(corners());
    sort_unique(landmarks_);
  }

  [[nodiscard]] const std::vector<Input>& landmarks() const { return landmarks_; }

  /// Adds `count` inputs at any distance from some of `centres`.
  void add_neighbours(std::span<const Input> centres, std::size_t count, Random& random,
                      std::vector<Input>& inputs) const {
    for (std::size_t i = 0; i < count; ++i)
      inputs.push_back(draw(around(any_of(centres, random), 1, random), random));
  }

  /// One job's inputs, from a few hundred boxes. In half of the jobs, neighbouring calls are from
  /// different boxes, so that the lanes of a vector take different paths.
  [[nodiscard]] std::vector<Input> sample(std::size_t count, Random random) const {
    std::vector<Bounds> boxes(256);
    for (Bounds& box : boxes) box = any_box(random);
    const std::size_t together = random.up_to(1) == 0 ? 1 : count / boxes.size();
    std::vector<Input> inputs(count);
    for (std::size_t i = 0; i < count; ++i)
      inputs[i] = draw(boxes[i / together % boxes.size()], random);
    return inputs;
  }

 private:
  template <typename T>
  static const T& any_of(std::span<const T> all, Random& random) {
    return all[random.up_to(all.size() - 1)];
  }

  [[nodiscard]] bool is_in_ranges(const Input& input) const {
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      if (!ranges_[k].contains(lines_[k].ordinal(input[k]))) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<Input> corners() const {
    std::vector<Input> inputs(1);
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      for (Input input : std::exchange(inputs, {})) {
        for (const Stretch& stretch : ranges_[k].stretches) {
          for (const Ordinal end : {stretch.first, stretch.last}) {
            input[k] = lines_[k].encoding(end);
            inputs.push_back(input);
          }
        }
      }
    }
    return inputs;
  }

  [[nodiscard]] Input draw(const Bounds& box, Random& random) const {
    Input input{};
    for (std::size_t k = 0; k < lines_.size(); ++k)
      input[k] = lines_[k].encoding(box[k].at(random.wide_up_to(box[k].width())));
    return input;
  }

  /// The low bits that the values of `x`'s binade differ in.
  [[nodiscard]] int bits_in_binade(std::size_t k, Ordinal x) const {
    if (!lines_[k].type().is_integer()) return lines_[k].info().precision - 1;
    return std::max(bit_width(static_cast<UInt128>(x < 0 ? ~x : x)) - 1, 1);
  }

  /// The values of argument k's range that differ from `x` only in so many low bits.
  [[nodiscard]] Stretch cell(std::size_t k, Ordinal x, int bits) const {
    const Ordinal low = (Ordinal{1} << bits) - 1;
    const Stretch& within = *std::ranges::lower_bound(ranges_[k].stretches, x, {}, &Stretch::last);
    return {std::max(x & ~low, within.first), std::min(x | low, within.last)};
  }

  /// A box of any size up to a binade, in which one argument has at least `least_bits` free. Each
  /// of the others stays as it is half of the time, since it may be special, as an integer is.
  [[nodiscard]] Bounds around(const Input& centre, int least_bits, Random& random) const {
    std::size_t freed = random.up_to(lines_.size() - 1);
    if (lines_[freed].type().is_integer() && least_bits > 1) freed = (freed + 1) % lines_.size();
    Bounds box{};
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      const Ordinal x = lines_[k].ordinal(centre[k]);
      const int most = bits_in_binade(k, x);
      const int least = std::min(k == freed ? least_bits : 1, most);
      const bool stays = k != freed && random.up_to(1) == 0;
      box[k] = cell(k, x, stays ? 0 : least + static_cast<int>(random.up_to(most - least)));
    }
    return box;
  }

  /// A quarter each: all encodings; binades that favour moderate sizes; around a landmark; and
  /// that with one argument from such a binade.
  [[nodiscard]] Bounds any_box(Random& random) const {
    // So many free bits keep an input from being drawn, and counted, twice.
    constexpr int least_bits = 28;
    const std::uint64_t kind = random.up_to(3);
    Bounds box = around(any_of<Input>(landmarks_, random), least_bits, random);
    const std::size_t replaced = random.up_to(lines_.size() - 1);
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      if (kind == 0) {
        box[k] = any_of<Stretch>(ranges_[k].stretches, random);
      } else if (kind == 1 || (kind == 2 && k == replaced)) {
        const int most = lines_[k].type().is_integer() ? 62 : lines_[k].info().emax;
        const Ordinal x = at_any_scale(lines_[k], ranges_[k], most, random);
        box[k] = cell(k, x, bits_in_binade(k, x));
      }
    }
    return box;
  }

  std::span<const Range> ranges_;
  std::vector<NumberLine> lines_;
  /// Sorted, and at least one.
  std::vector<Input> landmarks_;
};

/// The share of the search that is done, after `drawn` inputs.
double share_done(const DiffContext& context, std::uint64_t drawn, const Tallies& tallies) {
  const SearchOptions& options = context.pair.request.search;
  const auto share = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  if (options.count) return share(drawn, *options.count);
  if (options.wanted) return context.progress.seconds() / options.seconds;
  double done = share(drawn, usual_inputs);
  for (const ChangeTally& tally : tallies) {
    const std::uint64_t judged = tally.counts.total() - tally.counts[Effect::nan_bits];
    done = std::max(done, share(judged, usual_differences));
  }
  return done;
}

/// Rounds of random inputs, after `drawn` others. Each adds at most a quarter to the work so far.
void add_random_rounds(DiffContext& context, const Sampler& sampler, std::uint64_t drawn,
                       Random& random, Tallies& tallies) {
  constexpr std::size_t job_size = 1 << 14;
  for (;;) {
    const double done = share_done(context, drawn, tallies);
    context.progress.show(std::min(done, 1.0));
    if (context.scheduler.stopped() || context.scheduler.any(done >= 1)) return;
    const SearchOptions& options = context.pair.request.search;
    std::uint64_t wanted = std::min(drawn / 4, usual_inputs);
    if (options.count || !options.wanted)
      wanted = std::min(wanted, options.count.value_or(usual_inputs) - drawn);
    const std::size_t jobs = wanted / job_size + 1;
    const std::uint64_t seed = random.next();
    context.add_jobs(
        jobs,
        [&](std::size_t job, PairRunner& runner, Tallies& own) {
          runner.compare_list(sampler.sample(job_size, Random(Random(seed + job).next())), own);
        },
        tallies);
    drawn += jobs * job_size;
  }
}

/// Where two builds have a branch at different places, they differ just beside one of those.
std::vector<Input> edges_of_both(const DiffContext& context, std::span<const Range> ranges,
                                 const Sampler& sampler) {
  const Pair& pair = context.pair;
  const std::optional<Condition>& excluded = pair.trials[0]->excluded;
  const PathRequest request{.ranges = stretches_of(ranges),
                            .excluded = excluded ? excluded->text() : "",
                            .mode = pair.modes().front(),
                            .seed = pair.request.search.seed,
                            .starts = sampler.landmarks(),
                            .effort = 200'000};
  // All ranks must have one list, even where their processors run different code.
  const Ranks* const job = context.scheduler.workers().ranks;
  const Ranks& ranks = job != nullptr ? *job : Ranks::alone();
  std::vector<Input> inputs;
  for (const Trial* trial : pair.trials) {
    if (ranks.rank() == 0)
      std::ranges::copy(inputs_on_paths(trial->subject, request), std::back_inserter(inputs));
  }
  return unpacked<std::vector<Input>>(ranks.all_gather(packed(inputs)).front());
}

std::vector<Input> inputs_of_examples(const Tallies& tallies) {
  std::vector<Input> inputs;
  for (const ChangeTally& tally : tallies) {
    for (const ChangedInterval& interval : tally.intervals)
      inputs.push_back(interval.example.input);
    for (const Effect effect : all_effects) {
      if (tally.counts[effect] > 0) inputs.push_back(tally.example(effect).input);
    }
  }
  sort_unique(inputs);
  return inputs;
}

}  // namespace

Tallies compare_by_search(DiffContext& context, std::span<const Range> ranges) {
  const Pair& pair = context.pair;
  const SearchOptions& options = pair.request.search;
  const Sampler sampler(pair.operation(), pair.request, ranges);
  const std::size_t neighbours = std::min(options.count.value_or(usual_inputs), usual_inputs) / 128;
  Random random(options.seed);
  Tallies tallies(pair.modes().size());

  std::vector<Input> listed = fixed_sample(pair.operation(), ranges);
  listed.insert(listed.end(), sampler.landmarks().begin(), sampler.landmarks().end());
  sampler.add_neighbours(sampler.landmarks(), neighbours, random, listed);
  std::ranges::copy(edges_of_both(context, ranges, sampler), std::back_inserter(listed));
  sort_unique(listed);
  context.add_list(listed, tallies);
  add_random_rounds(context, sampler, listed.size(), random, tallies);

  // A mend often moves a threshold, and a loss then lies beside the gain.
  const std::vector<Input> found = inputs_of_examples(tallies);
  if (found.empty() || context.scheduler.stopped()) return tallies;
  std::vector<Input> near;
  sampler.add_neighbours(found, neighbours / 4, random, near);
  sort_unique(near);
  std::erase_if(near, [&](const Input& input) {
    return std::ranges::binary_search(listed, input) || std::ranges::binary_search(found, input);
  });
  context.add_list(near, tallies);
  return tallies;
}

}  // namespace fpmath::diff
