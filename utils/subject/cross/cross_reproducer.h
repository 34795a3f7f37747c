#pragma once

#include <string>

#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/subject/cross/target.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {

/// A C program that repeats a call on the target, and prints its flags and errno after its result.
/// `command`, which builds and runs it as repeat.c, goes into its first line.
[[nodiscard]] std::string cross_reproducer(const Subject& subject, const CrossTarget& target,
                                           const Convention& convention, const std::string& command,
                                           const Repeat& repeat);

}  // namespace fpmath::inline subject
