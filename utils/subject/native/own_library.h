#pragma once

#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

/// The kernels in math/, in their scalar or their array form. `spec` is the name in reports.
[[nodiscard]] std::unique_ptr<Library> own_library(const std::string& spec, bool simd);

/// What reports say of code that is part of this program.
[[nodiscard]] SubjectInfo own_info(const std::string& spec);

}  // namespace fpmath::inline subject
