// What is left of a library that crashed or hung before its first call.
#pragma once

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
class FailedSubject final : public Subject {
 public:
  FailedSubject(const Operation& operation, SubjectInfo info, std::string cause)
      : Subject(operation, std::move(info)), cause_(std::move(cause)) {}

  void call(const Batch& batch, Mode mode) const override {
    throw SubjectFailure(cause_, input_at(operation().signature, batch, 0), mode);
  }
  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    throw SubjectFailure(cause_, repeat.input, repeat.mode);
  }

 private:
  std::string cause_;
};

}  // namespace fpmath::inline subject
