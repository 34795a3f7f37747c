// The flags and the errno that C asks of one call. `conform`, `explain` and `audit --flags` all
// judge by these.
#pragma once

#include <cerrno>
#include <cfenv>
#include <span>

#include "fpmath/utils/conform/result_oracle.h"

namespace fpmath::inline conform {

/// C lets a library report errors by flags alone.
enum class ErrnoPolicy {
  /// Require errno if the function is seen to set it, or its library: see `sets_errno`.
  automatic,
  required,
  ignored,
};

/// For a call that begins with no flag set and errno at 0.
struct Demand {
  /// FE_ flags. `may` includes `must`.
  int must = 0;
  int may = 0;
  /// What a library that uses errno must set it to, or 0.
  int error_number = 0;
  /// What else it may be set to.
  bool may_be_edom = false;
  bool may_be_erange = false;
  bool may_be_any = false;

  [[nodiscard]] int wrong_flags(int flags) const { return (must & ~flags) | (flags & ~may); }
  [[nodiscard]] bool allows_errno(int got) const {
    return got == error_number || may_be_any || (got == EDOM && may_be_edom) ||
           (got == ERANGE && may_be_erange);
  }
};

struct Demands {
  Demand required;
  /// What IEEE 754 asks, or C recommends. Whatever meets this meets the other.
  Demand ideal;
};

/// `facts` has an entry for each of the call's results. A function for which C has no rules is
/// treated like one of its kind that has.
[[nodiscard]] Demands demands_of(const Operation& operation, const Input& input,
                                 const Output& results, std::span<const ExactFacts> facts,
                                 Rounding rounding);

/// Such as "missing-overflow", for one flag that is wrongly set or clear in `flags`.
[[nodiscard]] std::string flag_rule(int flag, int flags);
/// "missing-errno", "wrong-errno" or "spurious-errno", for a `got` that is not allowed.
[[nodiscard]] std::string_view errno_rule(int got, int wanted);

inline constexpr std::array every_flag{FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW,
                                       FE_INEXACT};

/// Whether Annex G's rules apply, rather than Annex F's.
[[nodiscard]] bool returns_complex(const Operation& operation);

}  // namespace fpmath::inline conform
