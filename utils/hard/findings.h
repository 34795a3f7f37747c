// What a search for hard cases has found, in a form that merges.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fpmath/utils/hard/hardness.h"

namespace fpmath::inline hard {

/// `count` numbers, `stride` steps apart.
struct Progression {
  Ordinal first;
  UInt128 count;
  Ordinal stride = 1;

  [[nodiscard]] Ordinal at(UInt128 index) const {
    return static_cast<Ordinal>(static_cast<UInt128>(first) + index * stride);
  }
  [[nodiscard]] Ordinal last() const { return at(count - 1); }
  [[nodiscard]] Progression front(UInt128 size) const { return {first, size, stride}; }
  friend bool operator==(const Progression&, const Progression&) = default;
};

struct HardCase {
  Ordinal x;
  int bits;
  Boundary boundary;

  friend bool operator==(const HardCase&, const HardCase&) = default;
};

struct HardFindings {
  /// Runs of consecutive inputs that were examined.
  std::vector<Progression> covered{};
  /// Inputs that were examined far apart from each other.
  UInt128 scattered = 0;
  std::vector<HardCase> cases{};
  /// Dense families: every member is hard, or exact.
  std::vector<Progression> families{};
  /// The count of exact cases outside the families, and some or all of their inputs.
  UInt128 exact = 0;
  std::vector<Ordinal> exact_examples{};
  UInt128 not_finite = 0;
  /// Inputs that may be anything, and the lowest of them.
  UInt128 undecided = 0;
  Ordinal first_undecided = 0;
  /// The time that it takes one core by a fixed table of costs, which decides where a job ends.
  double nominal_seconds = 0;

  [[nodiscard]] UInt128 inputs() const;
  void add(Ordinal x, const Hardness& hardness, int least_bits);
  void append(const HardFindings& other);
  /// Keeps only the lowest few of the exact cases.
  void thin_exact();
  /// Sorts everything, joins what touches, and moves cases into the families that they extend.
  void tidy();

  friend bool operator==(const HardFindings&, const HardFindings&) = default;
};

/// The stored form.
[[nodiscard]] std::vector<std::uint64_t> to_words(const HardFindings& findings);
void from_words(std::span<const std::uint64_t> words, HardFindings& findings);

}  // namespace fpmath::inline hard
