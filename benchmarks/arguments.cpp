#include "fpmath/benchmarks/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "fpmath/utils/support/printable.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {
namespace {

Ordinal draw_one(const NumberLine& line, const Range& range, std::mt19937_64& random) {
  const Stretch stretch = range.stretches[random() % range.stretches.size()];
  const Real low = line.exact(stretch.first);
  // Doubles lack the range of the wide formats.
  Real value(128);
  mpfr_sub(value, line.exact(stretch.last), low, MPFR_RNDN);
  if (range.name == "finite" || mpfr_number_p(value) == 0)
    return stretch.at(Random(random()).wide_up_to(stretch.width()));
  mpfr_mul_d(value, value, std::uniform_real_distribution()(random), MPFR_RNDN);
  mpfr_add(value, value, low, MPFR_RNDN);
  return std::clamp(line.round(value), stretch.first, stretch.last);
}

}  // namespace

std::string name_of(const Ranges& ranges) {
  const bool alike = std::ranges::count(ranges, ranges[0].name, &Range::name) == std::ssize(ranges);
  return alike ? ranges[0].name : name_of_row(ranges);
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
