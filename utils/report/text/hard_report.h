// What `fpmath hard` prints and writes.
#pragma once

#include <string>

#include "fpmath/utils/hard/hard_list.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {

struct HardReport {
  const Curve& curve;
  /// What the range holds, in words, and its finite inputs.
  std::string bounds;
  UInt128 range_size;
  /// 0 for the hardest that were met.
  int bits;
  /// Such as "16 threads" or the name of a GPU.
  std::string machine;
  HardList list{};
  double seconds = 0;
  bool interrupted = false;
};

/// With the hardest `most_shown` cases.
[[nodiscard]] std::string hard_text(const HardReport& report, std::size_t most_shown);
/// The cases, the samples of families and the examples of exact cases, for `audit --inputs`.
[[nodiscard]] std::string hard_wc(const HardReport& report);
[[nodiscard]] Json hard_json(const HardReport& report);

}  // namespace fpmath::report
