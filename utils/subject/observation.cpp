#include "fpmath/utils/subject/observation.h"

#include <cfenv>
#include <cstring>

namespace fpmath::inline subject {

std::vector<std::string> flag_names(int flags) {
  std::vector<std::string> names;
  for (const auto& [flag, text] : {std::pair{FE_INVALID, "invalid"},
                                   {FE_DIVBYZERO, "divbyzero"},
                                   {FE_OVERFLOW, "overflow"},
                                   {FE_UNDERFLOW, "underflow"},
                                   {FE_INEXACT, "inexact"}}) {
    if ((flags & flag) != 0) names.emplace_back(text);
  }
  return names;
}

std::string errno_name(int error_number) {
  const char* known = error_number != 0 ? strerrorname_np(error_number) : nullptr;
  return known != nullptr ? known : std::to_string(error_number);
}

}  // namespace fpmath::inline subject
