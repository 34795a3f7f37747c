#include "fpmath/utils/audit/search/dense_sampler.h"

#include <algorithm>

#include "fpmath/utils/audit/search/edgy_numbers.h"
#include "fpmath/utils/oracle/proof/progression_series.h"

namespace fpmath::inline audit {
namespace {

/// The samples of an exact operation in place of a cluster. A larger number would leave less time
/// for the inputs that are aimed at its edges.
constexpr std::uint32_t most_exact_samples = 4096;
/// With fewer inputs within reach, a model costs more than it saves.
constexpr int least_wide_reach = 6;
/// From this spacing on, too few neighbours lie within a radian.
constexpr int least_turning_spacing = -20;
/// A function that moves fewer ULPs than this along an argument is not worth sampling there.
constexpr double least_variation = 64;

/// The encodings of a side that have the sign of `x`.
std::pair<Encoding, Encoding> encodings_beside(const NumberLine& line, const Stretch& side,
                                               Encoding x) {
  if (line.ordinal(x) < 0)
    return {line.encoding(std::min<Ordinal>(side.last, -1)), line.encoding(side.first)};
  return {line.encoding(std::max<Ordinal>(side.first, 0)), line.encoding(side.last)};
}

}  // namespace

DenseSampler::DenseSampler(const Trial& trial, const Box& box, std::span<Tally> tallies,
                           std::vector<Input>* for_mpfr)
    : trial_(trial),
      operation_(trial.operation()),
      box_(box),
      tallies_(tallies),
      for_mpfr_(for_mpfr),
      random_(~box.seed),
      calls_(trial) {}

ValueRunner* DenseSampler::make_calls(std::size_t count) {
  if (for_mpfr_ != nullptr) {
    for (std::size_t i = 0; i < count; ++i) for_mpfr_->push_back(calls_.input(i));
    return nullptr;
  }
  for (std::size_t mode = 0; mode < tallies_.size(); ++mode) calls_.make(count, mode);
  return runner_ ? &*runner_ : &runner_.emplace(trial_);
}

bool DenseSampler::add_exact() {
  if (!has_quick_values(operation_)) return false;
  const std::size_t count =
      std::size_t{std::min(box_.cluster_size, most_exact_samples)} * box_.clusters;
  calls_.reserve(count);
  for (int k = 0; k < operation_.arity(); ++k)
    fill_edgy(operation_.argument_type(k), box_.sides[k], random_.next(), count,
              calls_.argument(k));
  if (ValueRunner* runner = make_calls(count)) runner->add_exact(calls_, 0, count, tallies_);
  return true;
}

bool DenseSampler::turns_fast_at(const Input& centre) const {
  return turning_at(operation_, centre[0]) != nullptr && WideModel::serves(operation_, 0) &&
         spacing_at(operation_.argument_type(), centre[0]) > least_turning_spacing;
}

std::optional<ModelRequest> DenseSampler::request_for(const Input& centre, int argument) {
  if (!WideModel::serves(operation_, argument)) return std::nullopt;
  const FormatLayout format = layout_of(operation_.argument_type(argument).format());
  const Encoding fraction = centre[argument] & (format.min_normal() - 1);
  const Encoding room = std::min(fraction, format.min_normal() - 1 - fraction);
  // The inputs are to be less than 2^bits encodings from the centre.
  int bits = std::min(bit_width(box_.sides[argument].width()), bit_width(room) - 1);
  ModelRequest request{
      .centre = centre, .argument = argument, .reach = 0, .least_reach = least_wide_reach};
  const int spacing = spacing_at(operation_.argument_type(argument), centre[argument]);
  if (turns_fast_at(centre)) {
    // The longer the stride, the nearer it is to whole turns, and the fewer fit into the box.
    request.turning = turning_at(operation_, centre[0]);
    request.stride = 2 * resonant_stride(spacing, UInt128{1} << (std::max(bits, 0) / 2 + 2));
  } else {
    bits = std::min(bits, format.precision - 5);
    if (operation_.function->oscillation.from != 0) bits = std::min(bits, -2 - spacing);
    // An odd stride makes the low bits vary too.
    if (bits > 62) request.stride = random_.next() >> (126 - bits) | 1;
  }
  request.reach = std::min(bits - bit_width(request.stride - 1), 62);
  return request.reach >= least_wide_reach ? std::optional(request) : std::nullopt;
}

bool DenseSampler::add_around(const Input& centre, std::uint32_t count) {
  const Ruling ruling = operation_.ruling(centre);
  if (ruling.any_result || ruling.either_sign) return false;
  const int arity = operation_.function->series ? 1 : operation_.arity();
  const auto start = static_cast<int>(random_.up_to(arity - 1));
  for (int turn = 0; turn < arity; ++turn) {
    const std::optional<ModelRequest> request = request_for(centre, (start + turn) % arity);
    const auto model = request ? WideModel::fit(operation_, *request) : std::nullopt;
    if (!model || model->variation() < least_variation) continue;
    add_along(*model, *request, count);
    return true;
  }
  return false;
}

void DenseSampler::add_along(const WideModel& model, const ModelRequest& request,
                             std::uint32_t count) {
  const int argument = request.argument;
  const Encoding centre = request.centre[argument];
  const auto [lowest, highest] = encodings_beside(NumberLine(operation_.argument_type(argument)),
                                                  box_.sides[argument], centre);
  const auto steps_within = [&](Encoding distance) {
    const UInt128 most = (UInt128{1} << model.reach()) - 1;
    return static_cast<std::int64_t>(std::min(distance / request.stride, most));
  };
  const std::int64_t first = -steps_within(centre - lowest);
  const auto last_offset = static_cast<std::uint64_t>(steps_within(highest - centre) - first);

  const bool takes_all = last_offset < count;
  std::vector<std::int64_t> numbers(takes_all ? last_offset + 1 : count);
  Random random(random_.next());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = first + static_cast<std::int64_t>(takes_all ? i : random.up_to(last_offset));
  calls_.reserve(numbers.size());
  for (int k = 0; k < operation_.arity(); ++k) {
    if (k != argument) calls_.fill(k, 0, numbers.size(), request.centre[k]);
  }
  calls_.generate(argument, numbers.size(),
                  [&, stride = static_cast<std::int64_t>(request.stride)](std::size_t i) {
                    return centre + static_cast<Encoding>(Int128{numbers[i]} * stride);
                  });
  if (ValueRunner* runner = make_calls(numbers.size()))
    runner->add_modelled(model, numbers, calls_, 0, tallies_);
}

void DenseSampler::check() const {
  if (runner_) runner_->check(tallies_);
}

}  // namespace fpmath::inline audit
