// A subject that only repeats what a file recorded.
#pragma once

#include "fpmath/utils/inputs/recording.h"
#include "fpmath/utils/subject/selection.h"

namespace fpmath::inline subject {

/// It supports every mode: the user says which the calls were made in.
class RecordedSubject final : public Subject {
 public:
  RecordedSubject(const Operation& operation, SubjectInfo info,
                  std::shared_ptr<const Recording> recording)
      : Subject(operation, std::move(info)), recording_(std::move(recording)) {}

  /// Throws `Error` for an input that was not recorded.
  void call(const Batch& batch, Mode mode) const override;
  [[nodiscard]] Observation observe(const Input& input, Mode mode, Signals before) const override;
  [[nodiscard]] bool has_signals() const override { return !recording_->flags.empty(); }
  [[nodiscard]] std::string reproducer(const Repeat&) const override { return ""; }

  [[nodiscard]] const Recording& recording() const { return *recording_; }

 private:
  std::shared_ptr<const Recording> recording_;
};

/// A subject for each result of the one function in `functions`. Throws `Error`.
[[nodiscard]] Selection select_recorded(const std::string& path,
                                        std::span<const std::string> functions, Notation notation,
                                        const TableOptions& table);

}  // namespace fpmath::inline subject
