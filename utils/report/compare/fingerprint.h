#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

/// The input whose result differs between two audits of one binade, supposing that only one does.
/// There is none if the counts or the fingerprints rule that out, or fit several inputs. Several
/// changes can mimic one, so this is an inference and no proof.
[[nodiscard]] std::optional<std::string> changed_input(std::string_view format,
                                                       const Binade& before, const Binade& after);

}  // namespace fpmath::report
