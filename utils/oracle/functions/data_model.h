// The C types that differ among processors, and what they make of an operation.
#pragma once

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline oracle {

/// By default, this machine's.
struct DataModel {
  FormatId long_double = long_double_format;
  /// Whether `long` has 32 bits, not 64.
  bool narrow_long = false;

  /// Such as "long long" for an integer of 64 bits, where `long` has fewer.
  [[nodiscard]] std::string c_name(Type type) const;

  friend bool operator==(DataModel, DataModel) = default;
};

/// What the C name of one of this machine's operations stands for on a machine with that model. On
/// 32-bit Arm, `expl` is in binary64 and `lroundf` gives an int32.
[[nodiscard]] Operation in_model(const Operation& operation, DataModel model);

}  // namespace fpmath::inline oracle
