#include "fpmath/utils/subject/load_failure.h"

namespace fpmath::inline subject {
namespace {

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

}  // namespace

std::unique_ptr<Subject> failed_subject(const Operation& operation, SubjectInfo info,
                                        std::string cause) {
  return std::make_unique<FailedSubject>(operation, std::move(info), std::move(cause));
}

}  // namespace fpmath::inline subject
