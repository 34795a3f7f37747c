// The text and the JSON of `fpmath atomics`.
#pragma once

#include <span>
#include <string>

#include "fpmath/utils/sums/atomic_check.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::inline sums {

[[nodiscard]] std::string atomics_text(const AtomicDeviceReport& device,
                                       const AtomicOptions& options);

[[nodiscard]] Json atomics_json(std::span<const AtomicDeviceReport> devices,
                                const AtomicOptions& options);

}  // namespace fpmath::inline sums
