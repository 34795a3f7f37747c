// A tile's arguments and results in a device's memory, and the check of an exact operation there.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "fpmath/gpu/device.h"
#include "fpmath/utils/oracle/functions/quick_forms.h"
#include "fpmath/utils/verdict/integer_match.h"

namespace fpmath {

/// One or two arguments of 2 or 4 bytes each. Call i has the first argument `first + i % row`, and
/// the second `seconds[i / row]`.
struct TileArguments {
  std::size_t bytes;
  std::uint32_t first;
  std::uint32_t row;
  std::span<const std::uint32_t> seconds;

  [[nodiscard]] std::uint32_t count() const {
    return row * static_cast<std::uint32_t>(seconds.size());
  }
};

/// Tells whether a result of an exact operation is plainly right. It is plain C++, so the host can
/// run and test it.
struct ExactCheck {
  Quick form;
  QuickSetting setting;
  /// Binary32 or a format of 16 bits.
  FormatId format;
  /// The bytes of a signed integer result, or 0 for one in the format.
  int integer_bytes;
  Match match;
  /// Whether any NaN is right where a NaN is.
  bool any_nan;
  /// The calls whose results come back.
  std::array<std::uint32_t, 2> kept;

  [[nodiscard]] FPMATH_LANE std::uint64_t result(const void* results, std::uint32_t i) const {
    if (integer_bytes == 8) return static_cast<const std::uint64_t*>(results)[i];
    if (integer_bytes == 4 || format == FormatId::binary32)
      return static_cast<const std::uint32_t*>(results)[i];
    return static_cast<const std::uint16_t*>(results)[i];
  }

  [[nodiscard]] FPMATH_LANE bool passes(const void* x, const void* y, const void* results,
                                        std::uint32_t i) const {
    const double first = number(x, i);
    const double second = number(y, i);
    const double value = QuickCall(first, second, setting).value(form);
    if (integer_bytes != 0) {
      const auto whole = static_cast<std::int64_t>(result(results, i));
      return is_plainly_right(match, integer_bytes == 4 ? static_cast<std::int32_t>(whole) : whole,
                              value);
    }
    const double given = number(results, i);
    return is_nan(value) ? any_nan && is_nan(given) : FPBits(value).bits() == FPBits(given).bits();
  }

 private:
  [[nodiscard]] FPMATH_LANE double number(const void* column, std::uint32_t i) const {
    if (format == FormatId::binary32)
      return FPBits(static_cast<const float*>(column)[i]).to_double();
    if (format == FormatId::binary16)
      return FPBits(static_cast<const Float16*>(column)[i]).to_double();
    return FPBits(static_cast<const BFloat16*>(column)[i]).to_double();
  }
};

struct ExactFindings {
  /// 0 if every result passes.
  unsigned has_doubts;
  /// Those of `ExactCheck::kept`.
  std::array<std::uint64_t, 2> results;
};

/// One thread at a time may use it.
class DeviceColumns {
 public:
  /// It has room for so many calls.
  static constexpr std::uint32_t most_calls = 1 << 24;

  DeviceColumns() = default;
  virtual ~DeviceColumns() = default;
  DeviceColumns(const DeviceColumns&) = delete;
  DeviceColumns& operator=(const DeviceColumns&) = delete;

  virtual void fill(const TileArguments& arguments) = 0;
  [[nodiscard]] virtual void* x() = 0;
  [[nodiscard]] virtual void* y() = 0;
  [[nodiscard]] virtual void* results() = 0;
  /// Checks the first `count` calls.
  [[nodiscard]] virtual ExactFindings check(const ExactCheck& check, std::uint32_t count) = 0;
};

template <GpuPlatform>
[[nodiscard]] std::unique_ptr<DeviceColumns> make_device_columns();

}  // namespace fpmath
