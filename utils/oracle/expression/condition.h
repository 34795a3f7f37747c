#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/oracle/functions/operation.h"

namespace fpmath::inline oracle {

class Expression;

/// An expression of an operation's arguments that picks inputs, such as `x == 1 && isinf(y)`.
class Condition {
 public:
  /// Throws `Error` for a mistake in `text`, and if it names an argument that there is not.
  Condition(const Operation& operation, const std::string& text);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Whether it holds for all values of one argument from that of `input` to `last`, or for none,
  /// if either can be proved.
  [[nodiscard]] std::optional<bool> holds_between(const Input& input, Encoding last,
                                                  int argument = 0) const;
  /// The places of the inputs where it is not proved to hold.
  [[nodiscard]] std::vector<std::size_t> others(std::span<const Input> inputs) const;

 private:
  std::string text_;
  std::vector<Type> types_;
  std::shared_ptr<const Expression> expression_;
};

}  // namespace fpmath::inline oracle
