#pragma once

#include <optional>
#include <set>
#include <string>

#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline conform {

struct LaneDependence {
  /// The results that differed, among those compared.
  std::uint64_t count;
  /// The first of them.
  Input input;
  /// Such as "in lane 3, with the same input in the others".
  std::string place;
  /// The encodings of its result in the first of a vector's copies of it, and in that place.
  Encoding alone;
  Encoding mixed;
  /// The inputs of all of them.
  std::set<Input> inputs{};
};

/// Whether a vector function's result in one lane depends on the lane or on the other lanes, for
/// seeded inputs beside zeros, subnormals, large numbers, infinities and NaNs; and for the edge
/// cases, whether it depends on the place in an array that ends with part of a vector. One
/// input is tried in arrays of many lengths too.
[[nodiscard]] std::optional<LaneDependence> find_lane_dependence(const Subject& subject,
                                                                 int output = 0);

}  // namespace fpmath::inline conform
