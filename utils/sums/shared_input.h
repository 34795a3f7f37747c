#pragma once

#include <cstdio>
#include <memory>
#include <optional>

#include "fpmath/utils/jobs/ranks.h"
#include "fpmath/utils/sums/number_file.h"
#include "fpmath/utils/sums/terms.h"

namespace fpmath::inline sums {

/// This rank's share of a file of numbers. The ranks take a regular file's batches in turn, and
/// rank 0 takes all of a pipe.
class SharedInput {
 public:
  /// All ranks call it. With `several_passes`, a pipe is copied to a temporary file as it is read.
  SharedInput(NumberFileOptions options, Ranks& ranks, bool several_passes);

  [[nodiscard]] FormatId type() const { return type_; }
  /// `NumberFile::note`, on rank 0.
  [[nodiscard]] const std::string& note() const { return note_; }

  /// F must be `type()`, and this object must outlive the result.
  template <Summable F>
  [[nodiscard]] Terms<F> terms() {
    return [this](const BatchVisitor<F>& visit) { pass(visit); };
  }

 private:
  template <Summable F>
  void pass(const BatchVisitor<F>& visit);

  NumberFileOptions options_;
  /// Open and unread, or none.
  std::optional<NumberFile> file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy_{nullptr, std::fclose};
  FormatId type_ = FormatId::binary64;
  std::string note_;
  std::size_t rank_;
  std::size_t readers_ = 1;
};

}  // namespace fpmath::inline sums
