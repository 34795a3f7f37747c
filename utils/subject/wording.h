// Phrases that all reports about subjects share.
#pragma once

#include <string>

#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/subject/subject.h"
#include "fpmath/utils/verdict/limit.h"

namespace fpmath::inline subject {

/// An error to `digits` significant digits, rounded up. One that is barely over a half is written
/// as "0.5+2^-38".
[[nodiscard]] std::string ulp_text(double error, int digits = 9);

/// An error rounded down: all that a search has shown of the largest error.
[[nodiscard]] std::string least_ulp_text(double error, int digits = 9);

/// A positive, finite figure as a power of two, such as "2^-68.7". The exponent is rounded to a
/// tenth.
[[nodiscard]] std::string power_text(double figure, Rounding rounding = Rounding::up);

/// Such as "to nearest" or "downward, ftz".
[[nodiscard]] std::string mode_text(Mode mode);

/// Such as "glibc 2.36".
[[nodiscard]] std::string library_text(const SubjectInfo& subject);

/// Such as "1 ULP" or "correct rounding".
[[nodiscard]] std::string limit_text(const Limit& limit);

}  // namespace fpmath::inline subject
