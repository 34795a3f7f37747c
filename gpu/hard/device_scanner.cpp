#include "fpmath/gpu/hard/device_scan.h"

namespace fpmath {

Scanner device_scanner(GpuPlatform platform, bool always) {
  // With the time that one of the device's threads takes for a tile.
  constexpr double launch_seconds = 500e-6;
  return [always, on_device = on_gpu<Scanner>(platform, [](auto p) {
                    return make_device_scanner<p()>();
                  })](std::span<const Scan> scans) {
    double seconds = 0;
    for (const Scan& scan : scans) seconds += scan.nominal_seconds();
    return always || seconds > launch_seconds ? on_device(scans) : scan_on_cpu(scans);
  };
}

}  // namespace fpmath
