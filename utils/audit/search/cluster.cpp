#include "fpmath/utils/audit/search/cluster.h"

#include "fpmath/math/fp/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fpmath/utils/audit/search/cluster.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fpmath::inline audit::HWY_NAMESPACE {

template <typename Bits>
HWY_INLINE void write_in_lanes(const Cluster cluster, Bits* encodings) {
#pragma omp simd
  for (std::size_t i = 0; i < cluster.size; ++i)
    encodings[i] = static_cast<Bits>(cluster.sample(i));
}

void write32(const Cluster& cluster, std::uint32_t* encodings) {
  write_in_lanes(cluster, encodings);
}
void write64(const Cluster& cluster, std::uint64_t* encodings) {
  write_in_lanes(cluster, encodings);
}

}  // namespace fpmath::inline audit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fpmath::inline audit {

HWY_EXPORT(write32);
HWY_EXPORT(write64);

void write_samples(const Cluster& cluster, std::uint32_t* encodings) {
  HWY_DYNAMIC_DISPATCH(write32)(cluster, encodings);
}
void write_samples(const Cluster& cluster, std::uint64_t* encodings) {
  HWY_DYNAMIC_DISPATCH(write64)(cluster, encodings);
}

}  // namespace fpmath::inline audit
#endif
