#pragma once

#include <set>
#include <string>
#include <string_view>

namespace fpmath::inline subject {

/// The unqualified names of the functions that preprocessed C or C++ defines outside of system
/// headers. It goes by punctuation alone, so a few may be something else.
[[nodiscard]] std::set<std::string> defined_names(std::string_view preprocessed);

}  // namespace fpmath::inline subject
