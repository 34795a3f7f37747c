#include "fpmath/utils/hard/hard_list.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline hard {
namespace {

/// A short family is listed case by case.
bool is_short(const Progression& family) { return family.count < 1024; }

Hardness confirmed_member(const HardGoal& goal, Ordinal x) {
  const Hardness hardness = hardness_at(goal.curve, x, std::max(goal.bits, 48));
  if (hardness.kind == Hardness::Kind::undecided) return hardness;
  if (hardness.kind != Hardness::Kind::exact && hardness.bits < std::max(goal.bits, 1)) {
    throw std::logic_error(fmt::format("MPFR does not confirm that {} is hard",
                                       goal.curve.operation().call(goal.curve.input(x))));
  }
  return hardness;
}

/// Both ends, and a place at random in each of the equal parts between.
Family sampled_family(const HardGoal& goal, const Progression& members, int samples) {
  Random random(static_cast<std::uint64_t>(members.first));
  const UInt128 part = members.count / samples;
  HardFindings found;
  for (int i = 0; i < samples; ++i) {
    const Ordinal x = i == samples - 1
                          ? members.last()
                          : members.at(i == 0 ? 0 : i * part + random.wide_up_to(part - 1));
    found.add(x, confirmed_member(goal, x), 0);
  }
  return {members, found.cases, static_cast<int>(found.exact)};
}

}  // namespace

void refuse_long_list(const HardGoal& goal, std::size_t count) {
  if (static_cast<double>(count) > most_hard_cases) {
    throw Error("{} has more than 10 million such cases here; ask for more bits",
                goal.curve.operation().name());
  }
}

HardList list_of(const HardGoal& goal, HardFindings found, bool examined_all) {
  found.tidy();
  const std::vector<Progression> families = std::exchange(found.families, {});
  std::size_t count = found.cases.size();
  for (const Progression& members : families) count += is_short(members) ? members.count : 0;
  refuse_long_list(goal, count);

  HardList list{std::move(found), {}, examined_all && goal.bits > 0};
  for (const Progression& members : families) {
    if (!is_short(members)) {
      list.families.push_back(sampled_family(goal, members, families.size() > 1000 ? 2 : 16));
      continue;
    }
    for (UInt128 i = 0; i < members.count; ++i)
      list.found.add(members.at(i), confirmed_member(goal, members.at(i)), goal.bits);
  }
  list.found.tidy();
  list.found.thin_exact();
  list.complete = list.complete && list.found.undecided == 0;
  return list;
}

}  // namespace fpmath::inline hard
