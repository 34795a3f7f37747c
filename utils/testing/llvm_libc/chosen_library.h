// The library that a test's `--lib` chose.
#pragma once

#include <array>
#include <string_view>

namespace fpmath::inline subject {
class CpuSubject;
}

namespace fpmath::testing {

/// Its `math_errhandling`.
[[nodiscard]] int chosen_errhandling();

class ChosenFunction {
 public:
  /// Throws if the library lacks the function, or gives it another type than C23 does.
  explicit ChosenFunction(std::string_view c_name);

  /// Calls it in this thread's modes, and leaves the flags and errno as it does. Each address is
  /// that of one number, in the order of a `Signature`.
  void operator()(const std::array<const void*, 4>& arguments,
                  const std::array<void*, 2>& results) const;

 private:
  const CpuSubject* subject_;
};

}  // namespace fpmath::testing
