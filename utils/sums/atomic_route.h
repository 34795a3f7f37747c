// The ways to add to a float atomically, as the checks see them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fpmath::inline sums {

struct AtomicLaunch {
  float result;
  double seconds;
};

/// Sets one float to `start`, and adds all `terms` to it in parallel. `old` is empty, or receives
/// what each addition returned. `terms` is not empty. The first call may compile and allocate.
using AtomicAdder =
    std::function<AtomicLaunch(float start, std::span<const float> terms, std::span<float> old)>;

struct AtomicRoute {
  std::string name;
  AtomicAdder add;
  bool returns_old_value = true;
  /// Why this device cannot run it, if so.
  std::optional<std::string> why_not{};
};

/// The routes of one device.
struct AtomicDevice {
  /// opencl, cuda, hip or cpu.
  std::string platform;
  std::string name;
  /// From the most to the least preferred.
  std::vector<AtomicRoute> routes;
  /// A load, an addition and a store. A check that it passes proves nothing.
  AtomicAdder control;
  bool is_cpu = false;
};

/// Names of routes that have options of their own.
inline constexpr std::string_view exchange_route = "exchange";
inline constexpr std::string_view compare_exchange_route = "compare-exchange";

/// std::atomic_ref, on `threads` threads but at least two.
[[nodiscard]] AtomicDevice cpu_atomics(int threads);

}  // namespace fpmath::inline sums
