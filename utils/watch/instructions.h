// Reads and writes x86-64 instructions, through Zydis.
#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

namespace fpmath::watch {

using Address = std::uintptr_t;
using Operand = ZydisEncoderOperand;

template <typename T>
[[nodiscard]] T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

struct Instruction : ZydisDecodedInstruction {
  Address address;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;

  [[nodiscard]] Address next() const { return address + length; }
  [[nodiscard]] std::span<const ZydisDecodedOperand> visible() const {
    return std::span(operands).first(operand_count_visible);
  }
  /// The address that an operand gives relative to the instruction, if it does.
  [[nodiscard]] std::optional<Address> target_of(const ZydisDecodedOperand& operand) const;
  /// The condition code of a conditional jump, move or set. The code with the other lowest bit is
  /// its opposite.
  [[nodiscard]] std::optional<std::uint8_t> condition() const;
  /// One of its operands, for use in another instruction; of memory, the first `bytes`.
  [[nodiscard]] Operand reused(const ZydisDecodedOperand& operand, int bytes) const;
};

/// Nothing if the bytes before `end` are no instruction.
[[nodiscard]] std::optional<Instruction> instruction_at(Address address, Address end);

[[nodiscard]] Operand in_register(ZydisRegister name);
[[nodiscard]] Operand in_memory(Address address, int bytes);

/// Memory for new code and its variables, near enough to a file's code for 32-bit offsets.
class Assembler {
 public:
  /// The file lies from `first` to `end`. Throws `Error`, as all members do when it is full.
  Assembler(Address first, Address end);
  ~Assembler();
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;

  /// Zeroed, and aligned to 16 bytes.
  [[nodiscard]] Address variable(std::size_t bytes);
  /// Where the next instruction goes.
  [[nodiscard]] Address here() const { return code_; }

  void add(ZydisMnemonic mnemonic, std::initializer_list<Operand> operands);
  void add_bytes(std::span<const std::uint8_t> bytes);
  /// One that is no jump. It refers to the same memory as the original.
  void add_copy(const Instruction& instruction);
  /// Sets a byte to 1, and changes no register or flag.
  void add_mark(Address byte);

  // These give the end of the instruction, for `aim`.
  Address add_jump(std::optional<std::uint8_t> condition = {});
  Address add_call();
  /// Sets the target of the jump or call that ends at `end`.
  static void aim(Address end, Address target);

 private:
  Address start_ = 0;
  Address variables_ = 0;
  Address code_ = 0;
};

}  // namespace fpmath::watch
