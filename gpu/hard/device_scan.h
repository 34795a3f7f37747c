#pragma once

#include "fpmath/gpu/device.h"
#include "fpmath/utils/hard/scan.h"

namespace fpmath {

/// Finds the same hits as `scan_on_cpu`, to which it leaves scans that are too small for a launch
/// unless `always` is set. Throws `Error` if there is no device.
[[nodiscard]] Scanner device_scanner(GpuPlatform platform, bool always = false);

/// Runs every scan on the device.
template <GpuPlatform>
[[nodiscard]] Scanner make_device_scanner();

}  // namespace fpmath
