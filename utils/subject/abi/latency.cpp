#include "fpmath/utils/subject/abi/latency.h"

#include <algorithm>
#include <cstdint>

#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {

double time_chain(const BatchFunction& kernel, std::size_t lanes, const Batch& all,
                  const Signature& signature) {
  const std::size_t calls = all.count / lanes;
  std::array<std::size_t, max_arguments> strides{};
  std::ranges::transform(signature.arguments(), strides.begin(),
                         [&](Type type) { return lanes * type.bytes(); });
  std::size_t zero = 0;
  asm volatile("" : "+r"(zero));
  return seconds_of([&] {
    for (std::size_t call = 0; call < calls; ++call) {
      const std::size_t link = *static_cast<const std::uint8_t*>(all.results[0]) & zero;
      Batch one{{}, all.results, lanes};
      for (std::size_t k = 0; k < max_arguments; ++k) {
        if (strides[k] == 0) break;
        one.arguments[k] = static_cast<const char*>(all.arguments[k]) + call * strides[k] + link;
      }
      kernel(one);
    }
  });
}

BatchFunction empty_kernel(const Signature& signature) {
  const auto& returned = signature.returned();
  void* entry = reinterpret_cast<void*>(+[] {});
  // A result on the x87 stack must be pushed.
  if (returned && returned->type == FormatId::x87) {
    entry = returned->complex
                ? reinterpret_cast<void*>(+[](__complex__ long double x) { return x; })
                : reinterpret_cast<void*>(+[](long double x) { return x; });
  }
  return kernel_for(signature, entry);
}

}  // namespace fpmath::inline subject
