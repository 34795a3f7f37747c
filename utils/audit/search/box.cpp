#include "fpmath/utils/audit/search/box.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>

#include "fpmath/utils/audit/list_runner.h"
#include "fpmath/utils/audit/search/cluster_runner.h"
#include "fpmath/utils/audit/search/dense_sampler.h"
#include "fpmath/utils/audit/search/distance_runner.h"
#include "fpmath/utils/inputs/ties.h"
#include "fpmath/utils/oracle/proof/local_model.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {
namespace {

/// The samples of a cluster whose polynomial is missing or decides too little.
constexpr std::size_t exact_samples = 32;
/// One box in so many checks itself, which takes two values of MPFR's.
constexpr std::uint64_t boxes_for_one_check = 8;

/// Whether the SIMD comparers serve the operation.
bool has_clusters(const Operation& operation) {
  const bool has_lanes =
      operation.format == FormatId::binary32 || operation.format == FormatId::binary64;
  return operation.function->series && (operation.is_judged_by_distance() ||
                                        (has_lanes && operation.result_type() == operation.type));
}

/// The tallies may be a checkpoint's, of a box that was not dense then.
bool was_dense(const Operation& operation, const Box& box, std::span<const Tally> tallies) {
  return !has_clusters(operation) && !tallies.empty() &&
         tallies.front().inputs() >= box.cluster_size / 4;
}

/// The bits by which the box's widest real side is wider than a binade.
int bits_beyond_binade(const Operation& operation, const Box& box) {
  int most = INT_MIN;
  // Only the first two sides are ever split.
  for (int k = 0; k < std::min(operation.arity(), 2); ++k) {
    const Type type = operation.argument_type(k);
    if (!type.is_integer())
      most = std::max(most, bit_width(box.sides[k].width()) - (type.precision() - 1));
  }
  return most;
}

/// `Runner` is a `DistanceRunner`, or a `ClusterRunner` for results in the format F.
template <Format F, typename Runner = ClusterRunner<F>>
class BoxSampler {
  static constexpr bool by_distance = std::is_same_v<Runner, DistanceRunner>;

 public:
  BoxSampler(const Trial& trial, const Box& box, const AuditRequest& request)
      : trial_(trial),
        operation_(trial.operation()),
        excluded_(trial.excluded),
        box_(box),
        line_(operation_.argument_type()),
        random_(box.seed),
        request_(request),
        clusters_(trial, request.is_judged_on_host()),
        tallies_(trial.modes.size()) {
    if (box.is_dense && !by_distance && !excluded_)
      dense_.emplace(trial, box, tallies_,
                     request_.oracle == Oracle::mpfr ? &one_by_one_ : nullptr);
  }

  std::vector<Tally> run() && {
    // A conversion's own samples lie near its ties.
    const bool is_done = dense_ && dense_->add_exact() && !operation_.function->is_conversion;
    // A model keeps to one binade, so a box of many gets more of them, with fewer samples each.
    const bool is_broad =
        dense_ && !has_clusters(operation_) && bits_beyond_binade(operation_, box_) > 0;
    split_ = is_broad ? 4 : 1;
    for (int i = 0; !is_done && i < box_.clusters * split_; ++i)
      sample_cluster(i == 0 && box_.hint ? *box_.hint : any_centre());
    run_list(trial_, std::move(one_by_one_), request_.oracle_for_lists(), tallies_);
    if (box_.seed % boxes_for_one_check == 0) {
      clusters_.check(tallies_);
      if (dense_) dense_->check();
    }
    return std::move(tallies_);
  }

 private:
  Input anywhere() {
    Input input{};
    for (int k = 0; k < std::max(operation_.arity(), 2); ++k) {
      const Ordinal x = box_.sides[k].at(random_.wide_up_to(box_.sides[k].width()));
      if (k < operation_.arity()) input[k] = NumberLine(operation_.argument_type(k)).encoding(x);
    }
    return input;
  }

  /// A conversion goes wrong near ties, which no random input meets.
  Input anywhere_or_near_tie() {
    Input input = anywhere();
    if (!operation_.function->is_conversion || random_.up_to(3) == 0) return input;
    const Ordinal near = near_tie(operation_, line_.ordinal(input[0]), random_);
    if (box_.sides[0].contains(near)) input[0] = line_.encoding(near);
    return input;
  }

  /// Mostly, a periodic function is sampled near a multiple of π/2, at any scale. The distance is
  /// often next to a power of two, where the reduced argument or the result has its coarsest ULP.
  Input any_centre() {
    Input centre = anywhere();
    if (!operation_.function->oscillation.radians || random_.up_to(3) == 0) return centre;
    constexpr double half_pi = std::numbers::pi / 2;
    const double share = 0x1p-64 * static_cast<double>(random_.next());
    const double significand = random_.up_to(3) == 0 ? 1 + share : 1 + (share - 0.4) / 64;
    const double distance = std::ldexp(significand, -1 - static_cast<int>(random_.up_to(11)));
    const double x = std::round(decode(operation_.format, centre[0]) / half_pi) * half_pi;
    const Ordinal near = line_.round(random_.up_to(1) == 0 ? x + distance : x - distance);
    if (box_.sides[0].contains(near)) centre[0] = line_.encoding(near);
    return centre;
  }

  /// Nothing where a special case may excuse a result, or no polynomial fits.
  std::optional<Cluster> cluster_around(const Input& centre) {
    const Ruling ruling = operation_.ruling(centre);
    if (!has_clusters(operation_) || ruling.any_result || ruling.either_sign) return std::nullopt;
    const Stretch& side = box_.sides[0];
    const auto model = LocalModel::around(operation_, centre, bit_width(side.width()));
    if (!model) return std::nullopt;
    const Ordinal middle = line_.ordinal(centre[0]);
    const Stretch near{std::max(side.first, middle - model->reach()),
                       std::min(side.last, middle + model->reach())};
    // The encodings of negative numbers run against their order, unless they are integers.
    const Ordinal first = middle < 0 && !line_.type().is_integer() ? near.last : near.first;
    const auto width = static_cast<std::uint64_t>(near.width()) + 1;
    const bool whole = width <= box_.cluster_size;
    const std::uint64_t turn = whole ? ~std::uint64_t{0} / width : random_.next() | 1;
    return Cluster{.polynomial = model->polynomial(),
                   .size = whole ? static_cast<std::uint32_t>(width) : box_.cluster_size,
                   .first_encoding = static_cast<std::uint64_t>(line_.encoding(first)),
                   .width = static_cast<double>(width),
                   .phase = whole ? turn / 2 : random_.next(),
                   .turn = turn};
  }

  /// The results of tiny arguments, for one, are all too near a boundary.
  static bool decides_enough(const Cluster& cluster) {
    if (by_distance) return true;
    const LocalPolynomial& polynomial = cluster.polynomial;
    for (int i = 0; i < 16; ++i) {
      if (!polynomial.decides(polynomial.reference<F>(cluster.sample(i)))) return false;
    }
    return true;
  }

  [[nodiscard]] bool excludes_none(const Cluster& cluster, Input first) const {
    first[0] = cluster.first_encoding;
    const Encoding last = first[0] + static_cast<std::uint64_t>(cluster.width) - 1;
    return !excluded_ || !excluded_->holds_between(first, last).value_or(true);
  }

  void sample_cluster(const Input& centre) {
    const bool is_modelled = dense_ &&
                             (!has_clusters(operation_) || dense_->turns_fast_at(centre)) &&
                             dense_->add_around(centre, box_.cluster_size / split_);
    const std::optional<Cluster> cluster = is_modelled ? std::nullopt : cluster_around(centre);
    std::vector<Input> inputs;
    if (cluster) {
      const bool decides = decides_enough(*cluster);
      if (decides && request_.oracle == Oracle::certified && excludes_none(*cluster, centre))
        return clusters_.add(*cluster, centre, tallies_);
      inputs.assign(decides ? cluster->size : std::min<std::size_t>(cluster->size, exact_samples),
                    centre);
      for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i][0] = cluster->sample(i);
    } else {
      // An exact operation is quick, and a complex one slow. Beside a model's samples, a few vary
      // the other arguments too.
      const Function& function = *operation_.function;
      const bool takes_few =
          function.rules == CRules::complex || (is_modelled && !function.is_conversion);
      inputs.resize(takes_few ? exact_samples / 16
                              : exact_samples * (function.is_exact() ? 2 : 1) / split_);
      for (Input& input : inputs) input = anywhere_or_near_tie();
    }
    one_by_one_.insert(one_by_one_.end(), inputs.begin(), inputs.end());
  }

  const Trial& trial_;
  const Operation& operation_;
  const std::optional<Condition>& excluded_;
  const Box& box_;
  NumberLine line_;
  Random random_;
  const AuditRequest& request_;
  Runner clusters_;
  /// They share one batch, since handing it to the subject's process costs as much as 30 of them.
  std::vector<Input> one_by_one_;
  std::vector<Tally> tallies_;
  std::optional<DenseSampler> dense_;
  /// So many smaller clusters take the place of each of the box's.
  int split_ = 1;
};

}  // namespace

std::vector<Tally> sample_box(const Trial& trial, const Box& box, const AuditRequest& request) {
  if (trial.operation().is_judged_by_distance())
    return BoxSampler<double, DistanceRunner>(trial, box, request).run();
  if (trial.operation().format == FormatId::binary32)
    return BoxSampler<float>(trial, box, request).run();
  return BoxSampler<double>(trial, box, request).run();
}

std::vector<std::vector<Tally>> sample_boxes(const AuditContext& context,
                                             const std::vector<Box>& boxes,
                                             const std::string& job_name) {
  auto results = context.scheduler.run<Tally>({
      .count = boxes.size(),
      .key =
          [&](std::size_t i) {
            const Box& box = boxes[i];
            std::string key = fmt::format("{} {:x} {}", job_name, box.seed, box.cluster_size);
            for (int k = 0; k < context.trial.operation().arity(); ++k) {
              key += fmt::format(" {:x} {:x} {:x}", box.sides[k].first, box.sides[k].last,
                                 box.hint.value_or(Input{})[k]);
            }
            return key;
          },
      .run = [&](std::size_t i,
                 int) { return sample_box(context.trial, boxes[i], context.request); },
  });
  for (const std::vector<Tally>& tallies : results) {
    for (const Tally& tally : tallies) context.audit.exact_calls += tally.exact_calls;
  }
  return results;
}

int work_of(const Operation& operation, const Box& box, std::span<const Tally> tallies) {
  return !was_dense(operation, box, tallies) ? 1 : has_quick_values(operation) ? 2 : 12;
}

bool is_exhausted(const Operation& operation, const Box& box, std::span<const Tally> tallies) {
  // A larger error may be the flank of a narrow peak, as beside a zero.
  const auto is_ordinary = [](const Tally& tally) { return tally.worst.error <= 16; };
  return was_dense(operation, box, tallies) && bits_beyond_binade(operation, box) <= -5 &&
         std::ranges::all_of(tallies, is_ordinary);
}

Subtotal subtotal_of(const Trial& trial, const Box& box, const Tally& tally) {
  const NumberLine line(trial.operation().argument_type());
  const auto [first, last] =
      std::minmax({line.encoding(box.sides[0].first), line.encoding(box.sides[0].last)});
  return {first, last, tally};
}

}  // namespace fpmath::inline audit
