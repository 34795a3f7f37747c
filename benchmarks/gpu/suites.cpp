#include "fpmath/benchmarks/gpu/suites.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "fpmath/benchmarks/arguments.h"
#include "fpmath/benchmarks/gpu/runtime_timer.h"
#include "fpmath/benchmarks/gpu/timer_check.h"
#include "fpmath/benchmarks/gpu/upstream.h"
#include "fpmath/gpu/subject/builtins.h"

namespace fpmath {
namespace {

using LazyTimer = Lazy<std::unique_ptr<GpuTimer>>;
using LazyPool = Lazy<std::vector<std::byte>>;
using LazyFault = Lazy<std::optional<std::string>>;

/// "my_exp" as "MyExp".
std::string camel_case(std::string_view text) {
  std::string result;
  bool starts = true;
  for (const unsigned char c : text) {
    const bool kept = std::isalnum(c) != 0;
    if (kept) result += static_cast<char>(starts ? std::toupper(c) : c);
    starts = !kept;
  }
  return result;
}

std::string vendor_prefix(GpuPlatform platform) {
  return platform == GpuPlatform::cuda ? "Nv" : "Amd";
}

/// Upstream's names have none for its own functions, and neither have ours.
std::string prefix_of(GpuPlatform platform, const GpuContender& contender) {
  if (!contender.source) return "";
  if (contender.source->path.empty()) {
    return vendor_prefix(platform) + camel_case(contender.library.substr(name(platform).size()));
  }
  const std::string stem = camel_case(std::filesystem::path(contender.library).stem().string());
  return stem.empty() ? "File" : stem;
}

TimedFunction built_in(GpuPlatform platform, std::string name, BuiltinCall call) {
  return {std::move(name), LazyTimer([=] {
            return on_gpu<std::unique_ptr<GpuTimer>>(
                platform, [&](auto p) { return builtin_timer<p()>(call); });
          })};
}

LazyTimer compiled(GpuPlatform platform, const KernelSource& source, bool flush = false) {
  return LazyTimer([=] { return runtime_timer(platform, source, flush); });
}

/// A process checks each set of flags once.
LazyFault fault_with(GpuPlatform platform, const std::vector<std::string>& flags) {
  static std::map<std::pair<GpuPlatform, std::vector<std::string>>, LazyFault> faults;
  const auto check = [=] {
    return check_timer(platform, [&](std::size_t i) {
      return runtime_timer(platform, chain_source(chain_lengths[i], flags), false);
    });
  };
  return faults.try_emplace({platform, flags}, check).first->second;
}

TimedFunction checked(GpuPlatform platform, std::string name, const KernelSource& source,
                      bool flush = false) {
  return {std::move(name), compiled(platform, source, flush), fault_with(platform, source.flags)};
}

KernelSource vendor_source(GpuPlatform platform, const Operation& operation) {
  return {operation,
          (platform == GpuPlatform::cuda ? cuda_builtin : hip_builtin)(operation, false)};
}

std::vector<TimedRange> timed_ranges(const Operation& operation,
                                     std::span<const UpstreamRange> ranges) {
  std::vector<TimedRange> result;
  for (const UpstreamRange& range : ranges) {
    result.push_back({std::string(range.name), LazyPool([operation, inputs = range.inputs] {
                        return draw_pool(operation, inputs);
                      })});
  }
  return result;
}

TimedRange timed_range(const Operation& operation, const Workload& workload) {
  std::string name = workload.name;
  name = name.find_first_of(":,") == std::string::npos ? camel_case(name) : '[' + name + ']';
  return {name, LazyPool([=] { return draw_pool(operation, workload); })};
}

GpuSuite expf_suite(GpuPlatform platform, std::vector<TimedRange> ranges, bool with_compiler) {
  const std::string vendors = vendor_prefix(platform) + "Expf";
  GpuSuite suite{{built_in(platform, "Expf", BuiltinCall::expf_core),
                  built_in(platform, vendors, BuiltinCall::vendor_expf),
                  built_in(platform, "Binary32Expf", BuiltinCall::expf_in_binary32),
                  built_in(platform, "Binary64Expf", BuiltinCall::expf_in_binary64)},
                 std::move(ranges),
                 1};
  if (with_compiler) {
    suite.functions.push_back(
        checked(platform, "Runtime" + vendors, vendor_source(platform, find_operation("expf"))));
  }
  return suite;
}

GpuSuite chain_suite(GpuPlatform platform, bool with_compiler) {
  const UpstreamRange range{"", chain_inputs};
  GpuSuite suite{{}, timed_ranges(find_operation("expf"), {&range, 1})};
  for (std::size_t i = 0; i < chain_lengths.size(); ++i) {
    const std::string name = i == 0 ? "Identity" : fmt::format("FmaChain{}", chain_lengths[i]);
    suite.functions.push_back(built_in(platform, name, builtin_chains[i]));
    if (with_compiler) {
      suite.functions.push_back(
          {"Runtime" + name, compiled(platform, chain_source(chain_lengths[i]))});
    }
  }
  return suite;
}

}  // namespace

std::vector<GpuSuite> standard_suites(GpuPlatform platform, bool with_compiler) {
  std::vector<GpuSuite> suites;
  for (const auto& [function, ranges] : upstream_benchmarks()) {
    const Operation operation = find_operation(function);
    if (function == "expf") {
      suites.push_back(expf_suite(platform, timed_ranges(operation, ranges), with_compiler));
    } else if (with_compiler) {
      suites.push_back({{checked(platform, vendor_prefix(platform) + camel_case(function),
                                 vendor_source(platform, operation))},
                        timed_ranges(operation, ranges)});
    }
  }
  suites.push_back(chain_suite(platform, with_compiler));
  return suites;
}

GpuSuite suite_of(GpuPlatform platform, const Operation& operation,
                  std::span<const GpuContender> contenders, const std::vector<Workload>& workloads,
                  bool flush) {
  GpuSuite suite{{}, {}, 0};
  for (const GpuContender& contender : contenders) {
    const std::string rest = (flush ? "Ftz" : "") + camel_case(operation.name());
    std::string name = prefix_of(platform, contender) + rest;
    // Files in different folders can have one name.
    if (std::ranges::count(suite.functions, name, &TimedFunction::name) > 0) {
      name =
          fmt::format("{}{}{}", prefix_of(platform, contender), suite.functions.size() + 1, rest);
    }
    suite.functions.push_back(contender.source ? checked(platform, name, *contender.source, flush)
                                               : built_in(platform, name, BuiltinCall::expf_core));
  }

  const auto upstream = upstream_benchmarks();
  const auto same = std::ranges::find(upstream, operation.name(), &UpstreamBenchmark::function);
  if (workloads.empty() && same != upstream.end()) {
    suite.ranges = timed_ranges(operation, same->ranges);
  } else {
    for (const Workload& workload : workloads.empty() ? named_workloads(operation) : workloads)
      suite.ranges.push_back(timed_range(operation, workload));
  }
  return suite;
}

}  // namespace fpmath
