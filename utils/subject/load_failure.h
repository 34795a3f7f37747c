// What is left of a library that crashed or hung before its first call.
#pragma once

#include <memory>
#include <string>

#include "fpmath/utils/subject/subject.h"
#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {

/// It could not say which functions it has.
class LoadFailure : public Error {
 public:
  using Error::Error;
};

/// Stands for one of its functions: each call throws `SubjectFailure` with `cause`.
[[nodiscard]] std::unique_ptr<Subject> failed_subject(const Operation& operation, SubjectInfo info,
                                                      std::string cause);

}  // namespace fpmath::inline subject
