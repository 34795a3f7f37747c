#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {

/// Owns an open file.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what a system call returned, and throws `Error` if that failed.
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) throw Error("cannot open a file for a worker: {}", std::strerror(errno));
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

struct Pipe {
  Pipe() {
    std::array ends{-1, -1};
    (void)!pipe2(ends.data(), O_CLOEXEC);
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
};

}  // namespace fpmath::inline subject
