#pragma once

#include <array>
#include <optional>
#include <thread>

#include "fpmath/utils/support/memory_file.h"

namespace fpmath::trace {

/// Gives every run of a program the standard input that the first one had. A file is read again.
/// A pipe is copied as the first run reads it, so an idle one delays nothing. What is typed at a
/// terminal is not kept.
class ReplayedInput {
 public:
  ReplayedInput();
  ~ReplayedInput();
  ReplayedInput(const ReplayedInput&) = delete;
  ReplayedInput& operator=(const ReplayedInput&) = delete;

  /// A descriptor for the first run, or -1 for this process's own.
  [[nodiscard]] int first() const { return pipe_[0]; }
  /// A descriptor for a later run, or -1 for this process's own. The run before has ended.
  [[nodiscard]] int again();

 private:
  void copy() const;
  void stop_copying();

  /// Where a file was at first.
  std::optional<off_t> start_;
  MemoryFile kept_;
  std::array<int, 2> pipe_{-1, -1};
  /// An event that ends the copying. A process that the first run left may still hold the pipe.
  int stop_ = -1;
  std::thread copier_;
};

}  // namespace fpmath::trace
