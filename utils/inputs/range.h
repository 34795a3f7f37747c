// The sets of values that `--range` selects for one argument.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/inputs/notation.h"
#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline inputs {

struct Range {
  /// A named range's name, or LO:HI as the user wrote it.
  std::string name;
  /// In order, disjoint, and at least one.
  std::vector<Stretch> stretches;

  [[nodiscard]] bool contains(Ordinal x) const;
  /// Value number `index`, in order.
  [[nodiscard]] Ordinal at(UInt128 index) const;
  /// The number of values, rounded to a double.
  [[nodiscard]] double size() const;
};

/// The range without the NaN that some formats have in place of -0. It may then have no stretch.
[[nodiscard]] Range without_inner_nan(const Range& range, const NumberLine& line);

/// The values that an argument is tested on: all of its type's, unless the function limits them.
[[nodiscard]] Stretch domain_of(const Operation& operation, int argument);

/// `ranges`, which has one for each argument or none; in that case `all` for each.
[[nodiscard]] std::vector<Range> ranges_or_all(const Operation& operation,
                                               std::vector<Range> ranges);

/// The number of their combinations, rounded to a double.
[[nodiscard]] double size_of(std::span<const Range> ranges);

/// `all` first, then those of subnormal, core, finite, underflow, overflow and gradual that the
/// operation has. docs/audit.md defines them.
[[nodiscard]] std::vector<Range> named_ranges(const Operation& operation, int argument = 0);

/// A name from `named_ranges`, one value rounded to nearest, or LO:HI with both ends included and
/// rounded inward. Encodings may be in the order of their values or of their bits.
/// Throws `Error` if it is none of these, or is reversed or empty.
[[nodiscard]] Range parse_range(const Operation& operation, const std::string& text,
                                int argument = 0, Notation notation = Notation::numbers);

/// Such as "[-10, 10]" or "[-0x1.fffffcp-127, -0x1p-149] [0x1p-149, 0x1.fffffcp-127]".
[[nodiscard]] std::string describe(const Range& range, Type type);

/// The bounds of each argument's range, and their names, as a report gives them.
[[nodiscard]] std::string describe(std::span<const Range> ranges, const Operation& operation);
[[nodiscard]] std::string name_of_row(std::span<const Range> ranges);

}  // namespace fpmath::inline inputs
