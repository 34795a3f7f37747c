// The fallback from a device to the host, for a subject whose kernels may fault.
#pragma once

#include <functional>
#include <optional>

#include "fpmath/utils/subject/library.h"

namespace fpmath {

/// How a subject whose calls go to a worker can also be judged on the device.
struct DeviceRoute {
  /// So many results come back sooner than this process could start to use the device.
  std::size_t most_judged_on_host;
  bool judges_clusters;
  /// Is called once, when the device is first wanted.
  std::function<std::shared_ptr<const DeviceAuditor>()> open;
  /// As in `DeviceAuditor`, for the trials that `can_fuse`.
  bool sweeps_tiles = false;
  std::string own_build{};
  /// Goes before the name of the library.
  std::string name_prefix{};
};

/// The route for a subject, which outlives it, if there is one.
using FindRoute = std::function<std::optional<DeviceRoute>(const Subject&)>;

/// The subjects of `safe`, whose calls go to workers, with long runs judged on the device.
/// - If the device cannot be set up, the host judges, and a side effect says why.
/// - If it reports an error later, the host repeats the calls, since a worker can name the input.
///   Should they all succeed, the device's error is still a `SubjectFailure`.
[[nodiscard]] std::unique_ptr<Library> guarded_library(std::unique_ptr<Library> safe,
                                                       FindRoute find_route);

/// For a library that `open_here` opens again in this process.
[[nodiscard]] FindRoute route_through(std::function<std::unique_ptr<Library>()> open_here,
                                      bool sweeps_tiles);

}  // namespace fpmath
