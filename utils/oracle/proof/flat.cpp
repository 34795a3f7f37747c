#include "fpmath/utils/oracle/proof/flat.h"

#include <algorithm>
#include <cmath>

#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/block.h"
#include "fpmath/utils/oracle/proof/progression_series.h"

namespace fpmath::inline oracle {
namespace {

bool is_monotone_between(const Operation& operation, const Input& first, const Input& last,
                         int argument) {
  const Function& function = *operation.function;
  const Type type = operation.argument_type(argument);
  if (type.is_integer() || function.expression || function.reads_rounding) return false;
  const double from = type.approximate(first[argument]);
  const double to = type.approximate(last[argument]);
  // A smooth function reads all NaNs alike.
  if (std::isnan(from) || std::isnan(to)) return std::isnan(from) && std::isnan(to);
  const double spacing = std::ldexp(1, spacing_at(type, first[argument]));
  if (argument > 0) {
    return argument == 1 && function.monotone_in_second != nullptr &&
           function.monotone_in_second(operation.argument_type().approximate(first[0]), spacing);
  }
  return function.is_monotone({std::min(from, to), std::max(from, to)}, spacing);
}

template <Format F>
bool are_alike(const Reference<F>& a, const Reference<F>& b) {
  using Kind = typename Reference<F>::Kind;
  if (a.kind != b.kind || (a.kind != Kind::nan && a.negative != b.negative)) return false;
  if (a.kind != Kind::finite || (a.is_huge() && b.is_huge())) return true;
  return a.exponent == b.exponent && a.halves == b.halves && (a.offset < 0) == (b.offset < 0) &&
         (a.offset > 0) == (b.offset > 0) &&
         std::abs(a.offset - b.offset) <= stand_in_tolerance / 4;
}

}  // namespace

std::optional<Dyadic> flat_value(const Operation& operation, const Input& first, const Input& last,
                                 int argument) {
  if (!is_monotone_between(operation, first, last, argument)) return std::nullopt;
  return visit_any_format(operation.result_type().format(), [&]<Format F>(F) {
    const Dyadic one(exact_value(operation, first, working_precision<F>));
    const Dyadic other(exact_value(operation, last, working_precision<F>));
    return are_alike(reference_of<F>(one), reference_of<F>(other)) ? std::optional(one)
                                                                   : std::nullopt;
  });
}

}  // namespace fpmath::inline oracle
