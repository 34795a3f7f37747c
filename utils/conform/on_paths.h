// C's rules at the edges of a subject's own paths.
#pragma once

#include "fpmath/utils/conform/conform.h"

namespace fpmath::inline conform {

/// Adds to `reports`, which `check_conformance` gave for the same subjects and options, the rules
/// that are broken only at such inputs. Only libraries that were given by a path are watched.
///
/// The inputs change with the compiler, so such a finding has one example and lists no cases: two
/// builds that break the rule then compare as the same.
void add_findings_on_paths(std::span<const std::unique_ptr<Subject>> subjects,
                           const ConformOptions& options, std::span<Conformance> reports);

}  // namespace fpmath::inline conform
