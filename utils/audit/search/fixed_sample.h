// The inputs on which any two searches can be compared.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/audit.h"

namespace fpmath::inline audit {

/// Random inputs that depend on the ranges alone, one for each argument. Half are spread over all
/// encodings, and half over moderate magnitudes. Baselines hold their hash, so they never change.
[[nodiscard]] std::vector<Input> fixed_sample(const Operation& operation,
                                              std::span<const Range> ranges);

/// A hash of the subject's results on such a sample of the request's inputs. It shows most changes
/// that no build id does, as in a library that is opened during a call. There is none if the
/// subject fails; the audit will report that.
[[nodiscard]] std::optional<std::uint64_t> hash_of_results(const Trial& trial,
                                                           const AuditRequest& request);

/// Whether `sample` has a kind of fault, a bin of errors, a broken limit or an undecided input that
/// `seen` lacks.
[[nodiscard]] bool reveals_more(const Tally& sample, const Tally& seen);

}  // namespace fpmath::inline audit
