// Which x86-64 instructions compare two numbers, and code that stores those numbers.
#pragma once

#include <optional>

#include "fpmath/utils/watch/instructions.h"

namespace fpmath::watch {

struct Compared {
  enum class Kind : std::uint8_t {
    /// Its two operands decide the flags.
    operands,
    /// Its result is set against 0, as by `and` or `shr`.
    result,
    /// The bits that its operands share are, as by `test`.
    common_bits,
    /// It chooses by itself, as a mask or a minimum does. Only a vector's first lane is looked at.
    choice,
  };

  Kind kind;
  bool is_floating;
  /// 10 for the numbers of the x87 unit.
  int bytes;
  bool is_signed = true;
};

/// Nothing unless the instruction's outcome is put to use. The code ends before `end`.
[[nodiscard]] std::optional<Compared> compared_by(const Instruction& instruction, Address end);

/// Adds the instruction, with code that stores its two numbers at `slots` and 16 bytes further.
/// That code keeps a register at `spare` meanwhile, and changes nothing else.
void add_storing(Assembler& code, const Instruction& instruction, const Compared& compared,
                 Address slots, Address spare);

}  // namespace fpmath::watch
