#include "fpmath/utils/hard/findings.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/sort_unique.h"

namespace fpmath::inline hard {
namespace {

void join(std::vector<Progression>& all) {
  std::ranges::sort(all, {}, [](const Progression& p) {
    return std::tuple(p.stride, (p.first % p.stride + p.stride) % p.stride, p.first);
  });
  std::vector<Progression> joined;
  for (const Progression& next : all) {
    if (!joined.empty() && joined.back().stride == next.stride &&
        joined.back().last() + next.stride == next.first) {
      joined.back().count += next.count;
    } else {
      joined.push_back(next);
    }
  }
  std::ranges::sort(joined, {}, &Progression::first);
  all = std::move(joined);
}

template <typename T>
void extend(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// Calls `number` on each field in the stored order, and `size` before the items of each list.
template <typename Record, typename Number, typename Size>
void visit_fields(Record& findings, const Number& number, const Size& size) {
  for (auto* list : {&findings.covered, &findings.families}) {
    size(*list);
    for (auto& one : *list) number(one.first), number(one.count), number(one.stride);
  }
  size(findings.cases);
  for (auto& one : findings.cases) number(one.x), number(one.bits), number(one.boundary);
  size(findings.exact_examples);
  for (auto& x : findings.exact_examples) number(x);
  number(findings.scattered), number(findings.exact), number(findings.not_finite);
  number(findings.undecided), number(findings.first_undecided);
}

/// Whether it lies among the finite numbers of the widest format, so that no step from it
/// overflows.
bool is_sound(const Progression& run) {
  constexpr FormatLayout widest = layout_of(FormatId::binary128);
  const Stretch finite = NumberLine::around_zero(widest.infinity() - 1);
  return finite.contains(run.first) && run.stride > 0 &&
         static_cast<UInt128>(run.stride) <= widest.min_normal() && run.count > 0 &&
         run.count - 1 <= Stretch{run.first, finite.last}.width() / run.stride;
}

void add_undecided(HardFindings& findings, UInt128 count, Ordinal first) {
  if (count > 0 && (findings.undecided == 0 || first < findings.first_undecided))
    findings.first_undecided = first;
  findings.undecided += count;
}

}  // namespace

UInt128 HardFindings::inputs() const {
  UInt128 sum = scattered;
  for (const Progression& run : covered) sum += run.count;
  return sum;
}

void HardFindings::add(Ordinal x, const Hardness& hardness, int least_bits) {
  if (hardness.kind == Hardness::Kind::not_finite) {
    ++not_finite;
  } else if (hardness.kind == Hardness::Kind::undecided) {
    add_undecided(*this, 1, x);
  } else if (hardness.kind == Hardness::Kind::exact) {
    ++exact;
    exact_examples.push_back(x);
  } else if (hardness.bits >= least_bits) {
    cases.push_back({x, hardness.bits, hardness.boundary});
  }
}

void HardFindings::append(const HardFindings& other) {
  extend(covered, other.covered);
  extend(cases, other.cases);
  extend(families, other.families);
  extend(exact_examples, other.exact_examples);
  scattered += other.scattered;
  exact += other.exact;
  not_finite += other.not_finite;
  add_undecided(*this, other.undecided, other.first_undecided);
  nominal_seconds += other.nominal_seconds;
}

void HardFindings::thin_exact() {
  constexpr std::size_t most_examples = 16;
  std::ranges::sort(exact_examples);
  exact_examples.resize(std::min(exact_examples.size(), most_examples));
}

void HardFindings::tidy() {
  std::ranges::sort(exact_examples);
  sort_unique(cases, &HardCase::x);
  join(covered);
  join(families);

  const auto take = [&](Ordinal x) {
    const auto found = std::ranges::lower_bound(cases, x, {}, &HardCase::x);
    return found != cases.end() && found->x == x && std::exchange(found->bits, 0) != 0;
  };
  for (Progression& family : families) {
    for (; take(family.first - family.stride); ++family.count) family.first -= family.stride;
    while (take(family.last() + family.stride)) ++family.count;
  }
  std::erase_if(cases, [](const HardCase& one) { return one.bits == 0; });
  join(families);
}

std::vector<std::uint64_t> to_words(const HardFindings& findings) {
  std::vector<std::uint64_t> words{std::bit_cast<std::uint64_t>(findings.nominal_seconds)};
  visit_fields(
      findings,
      [&](auto x) {
        const auto wide = static_cast<UInt128>(x);
        words.push_back(static_cast<std::uint64_t>(wide));
        if (sizeof x > 4) words.push_back(static_cast<std::uint64_t>(wide >> 64));
      },
      [&](const auto& list) { words.push_back(list.size()); });
  return words;
}

void from_words(std::span<const std::uint64_t> words, HardFindings& findings) {
  const auto require = [](bool holds) {
    if (!holds) throw Error("the checkpoint holds a damaged list of hard cases");
  };
  const auto next = [&] {
    require(!words.empty());
    return std::exchange(words, words.subspan(1)).front();
  };
  findings.nominal_seconds = std::bit_cast<double>(next());
  visit_fields(
      findings,
      [&]<typename T>(T& x) {
        UInt128 wide = next();
        if (sizeof x > 4) wide |= UInt128{next()} << 64;
        x = static_cast<T>(wide);
      },
      [&](auto& list) {
        const std::size_t size = next();
        require(size <= words.size());
        list.resize(size);
      });
  require(std::ranges::all_of(findings.covered, is_sound) &&
          std::ranges::all_of(findings.families, is_sound));
}

}  // namespace fpmath::inline hard
