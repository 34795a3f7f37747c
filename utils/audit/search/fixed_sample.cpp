#include "fpmath/utils/audit/search/fixed_sample.h"

#include <algorithm>

#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {
namespace {

constexpr std::size_t sample_size = 8192;

/// The parts of `range` with magnitudes from 2^-8 to 2^8, or all of it if it has none.
std::vector<Stretch> moderate_part(const NumberLine& line, const Range& range) {
  const Ordinal low = line.round(0x1p-8);
  const Ordinal high = std::min(line.round(0x1p8), line.finite().last);
  std::vector<Stretch> parts;
  for (const Stretch& stretch : range.stretches) {
    for (const Stretch& side : {Stretch{~high, ~low}, Stretch{low, high}}) {
      if (const auto both = overlap(side, stretch)) parts.push_back(*both);
    }
  }
  return parts.empty() ? range.stretches : parts;
}

}  // namespace

std::vector<Input> fixed_sample(const Operation& operation, std::span<const Range> ranges) {
  Random random(0);
  std::vector<Input> inputs(sample_size);
  for (std::size_t argument = 0; argument < ranges.size(); ++argument) {
    const NumberLine line(operation.argument_type(argument));
    const std::vector<Stretch> moderate = moderate_part(line, ranges[argument]);
    for (std::size_t i = 0; i < sample_size; ++i) {
      const std::vector<Stretch>& choices = i % 2 == 0 ? ranges[argument].stretches : moderate;
      const Stretch& stretch = choices[random.up_to(choices.size() - 1)];
      inputs[i][argument] = line.encoding(stretch.at(random.wide_up_to(stretch.width())));
    }
  }
  return inputs;
}

std::optional<std::uint64_t> hash_of_results(const Trial& trial, const AuditRequest& request) {
  const Operation& operation = trial.operation();
  std::vector<Input> inputs;
  if (request.list_only) {
    const std::size_t stride = request.list.size() / sample_size + 1;
    for (std::size_t i = 0; i < request.list.size(); i += stride) inputs.push_back(request.list[i]);
  } else {
    inputs = fixed_sample(operation, ranges_or_all(operation, request.ranges));
  }
  inputs = trial.without_excluded(std::move(inputs));
  if (inputs.empty()) return std::nullopt;
  const Columns columns(operation.signature, inputs);
  std::uint64_t hash = hash_of({});
  for (const Mode mode : trial.modes) {
    try {
      trial.subject.call(columns.batch(), mode);
    } catch (const SubjectFailure&) {
      return std::nullopt;
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Encoding result = columns.result(operation.result_index(), i);
      hash = hash_word(static_cast<std::uint64_t>(result ^ result >> 64), hash);
    }
  }
  return hash;
}

bool reveals_more(const Tally& sample, const Tally& seen) {
  for (int kind = 0; kind < outcome_count; ++kind) {
    if (sample.outcomes[kind].count > 0 && seen.outcomes[kind].count == 0) return true;
  }
  return bin_of(sample.worst.error) > bin_of(seen.worst.error) ||
         (sample.breaches.count > 0 && seen.breaches.count == 0) ||
         (sample.undecided.count > 0 && seen.undecided.count == 0);
}

}  // namespace fpmath::inline audit
