#include "fpmath/benchmarks/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "fpmath/utils/support/random.h"

#include "fpmath/utils/support/printable.h"

namespace fpmath {
namespace {

Ordinal draw_one(const NumberLine& line, const Range& range, std::mt19937_64& random) {
  const Stretch stretch = range.stretches[random() % range.stretches.size()];
  const double low = line.value(stretch.first);
  const double high = line.value(stretch.last);
  if (range.name == "finite" || !std::isfinite(low) || !std::isfinite(high)) {
    return stretch.at(Random(random()).wide_up_to(stretch.width()));
  }
  const double value = std::lerp(low, high, std::uniform_real_distribution()(random));
  return std::clamp(line.round(value), stretch.first, stretch.last);
}

}  // namespace

std::string name_of(const Ranges& ranges) {
  const bool alike = ranges.front().name == ranges.back().name;
  return alike ? ranges.front().name : ranges.front().name + ',' + ranges.back().name;
}

Columns Workload::draw(const Operation& operation, std::size_t count) const {
  std::vector<Input> inputs(count);
  std::mt19937_64 random(1);
  if (!cases.empty()) {
    for (std::size_t i = 0; i < count; ++i) inputs[i] = cases[i * cases.size() / count];
    std::ranges::shuffle(inputs, random);
  }
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    const NumberLine line(operation.argument_type(k));
    for (Input& input : inputs) input[k] = line.encoding(draw_one(line, ranges[k], random));
  }
  return {operation.signature, inputs};
}

std::vector<Workload> named_workloads(const Operation& operation) {
  std::vector<Workload> workloads;
  for (const Range& range : named_ranges(operation)) {
    Ranges ranges;
    for (int k = 0; k < operation.arity(); ++k) {
      const bool lacks = operation.argument_type(k).is_integer() && range.name == "subnormal";
      ranges.push_back(parse_range(operation, lacks ? "core" : range.name, k));
    }
    workloads.push_back({name_of(ranges), ranges, {}});
  }
  return workloads;
}

std::vector<Workload> workloads_of(const PlannedAudit& plan) {
  const AuditRequest& request = plan.request;
  std::vector<Workload> workloads;
  if (!request.ranges.empty()) workloads.push_back({name_of(request.ranges), request.ranges, {}});
  if (!request.list.empty()) workloads.push_back({request.list_name, {}, request.list});
  return workloads.empty() ? named_workloads(plan.subject->operation()) : workloads;
}

std::string function_row_name(std::string_view family, const Subject& subject,
                              const Workload& workload, Mode mode) {
  const std::string rounding =
      mode.rounding == Rounding::nearest ? "" : fmt::format(",{}", name(mode.rounding));
  return fmt::format("function/{}/{}/{}/{}{}/{}", family, subject.operation().name(), workload.name,
                     name(mode.denormals), rounding, printable(subject.info().library));
}

}  // namespace fpmath
