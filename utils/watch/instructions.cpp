#include "fpmath/utils/watch/instructions.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "fpmath/utils/support/error.h"

namespace fpmath::watch {
namespace {

/// The variables come first, on pages of their own: a store near running code is slow.
constexpr std::size_t variable_bytes = 1 << 22;
constexpr std::size_t all_bytes = 1 << 24;

}  // namespace

std::optional<Address> Instruction::target_of(const ZydisDecodedOperand& operand) const {
  const bool is_relative =
      operand.type == ZYDIS_OPERAND_TYPE_MEMORY
          ? operand.mem.base == ZYDIS_REGISTER_RIP
          : operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand.imm.is_relative != 0;
  ZyanU64 target = 0;
  if (!is_relative || ZYAN_FAILED(ZydisCalcAbsoluteAddress(this, &operand, address, &target)))
    return std::nullopt;
  return target;
}

std::optional<std::uint8_t> Instruction::condition() const {
  // The code is the low half of the opcode: 7x and 0f 8x jump, 0f 4x moves, and 0f 9x sets.
  if (encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY) return std::nullopt;
  const int row = opcode >> 4;
  const bool has_one = opcode_map == ZYDIS_OPCODE_MAP_0F
                           ? row == 4 || row == 8 || row == 9
                           : opcode_map == ZYDIS_OPCODE_MAP_DEFAULT && row == 7;
  if (has_one) return opcode & 15;
  if (meta.category != ZYDIS_CATEGORY_FCMOV) return std::nullopt;
  // Those of the x87 unit test "below", "equal", "below or equal" and "unordered".
  return std::array<std::uint8_t, 4>{2, 4, 6, 10}.at(raw.modrm.reg & 3);
}

Operand Instruction::reused(const ZydisDecodedOperand& operand, int bytes) const {
  if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return in_register(operand.reg.value);
  if (const auto target = target_of(operand)) return in_memory(*target, bytes);
  Operand memory = in_memory(operand.mem.disp.value, bytes);
  memory.mem.base = operand.mem.base;
  memory.mem.index = operand.mem.index;
  memory.mem.scale = operand.mem.scale;
  return memory;
}

std::optional<Instruction> instruction_at(Address address, Address end) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  Instruction instruction{};
  instruction.address = address;
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, pointer_to<void>(address), end - address,
                                         &instruction, instruction.operands.data())))
    return std::nullopt;
  return instruction;
}

Operand in_register(ZydisRegister name) {
  Operand operand{};
  operand.type = ZYDIS_OPERAND_TYPE_REGISTER;
  operand.reg.value = name;
  return operand;
}

Operand in_memory(Address address, int bytes) {
  Operand operand{};
  operand.type = ZYDIS_OPERAND_TYPE_MEMORY;
  operand.mem.base = ZYDIS_REGISTER_RIP;
  operand.mem.displacement = static_cast<ZyanI64>(address);
  operand.mem.size = static_cast<ZyanU16>(bytes);
  return operand;
}

Assembler::Assembler(Address first, Address end) {
  constexpr Address reach = Address{1} << 31;
  // Mostly there is room below a library, but a runtime may have reserved gigabytes there.
  for (Address gap = 2 * all_bytes; end - first + gap + all_bytes < reach; gap += all_bytes) {
    for (const Address place : {first - gap, end + gap}) {
      const Address wanted = place / all_bytes * all_bytes;
      void* const got =
          mmap(pointer_to<void>(wanted), all_bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (got == pointer_to<void>(wanted)) {
        start_ = variables_ = wanted;
        code_ = wanted + variable_bytes;
        return;
      }
      if (got != MAP_FAILED) munmap(got, all_bytes);
    }
  }
  throw Error("the system gives no memory for a copy of the code");
}

Assembler::~Assembler() { munmap(pointer_to<void>(start_), all_bytes); }

Address Assembler::variable(std::size_t bytes) {
  const Address first = variables_;
  variables_ += (bytes + 15) / 16 * 16;
  if (variables_ > start_ + variable_bytes) throw Error("the code is too large");
  return first;
}

void Assembler::add(ZydisMnemonic mnemonic, std::initializer_list<Operand> operands) {
  ZydisEncoderRequest request{};
  request.machine_mode = ZYDIS_MACHINE_MODE_LONG_64;
  request.mnemonic = mnemonic;
  request.operand_count = static_cast<ZyanU8>(operands.size());
  std::ranges::copy(operands, request.operands);
  std::array<std::uint8_t, ZYDIS_MAX_INSTRUCTION_LENGTH> bytes{};
  ZyanUSize length = bytes.size();
  if (ZYAN_FAILED(ZydisEncoderEncodeInstructionAbsolute(&request, bytes.data(), &length, code_)))
    throw Error("the code has an operand that {} cannot take", ZydisMnemonicGetString(mnemonic));
  add_bytes(std::span(bytes).first(length));
}

void Assembler::add_bytes(std::span<const std::uint8_t> bytes) {
  if (code_ + bytes.size() > start_ + all_bytes) throw Error("the code is too large");
  std::ranges::copy(bytes, pointer_to<std::uint8_t>(code_));
  code_ += bytes.size();
}

void Assembler::add_copy(const Instruction& instruction) {
  const Address first = code_;
  add_bytes({pointer_to<const std::uint8_t>(instruction.address), instruction.length});
  for (const ZydisDecodedOperand& operand : instruction.visible()) {
    if (const auto target = instruction.target_of(operand)) {
      const auto offset = static_cast<std::int32_t>(*target - code_);
      std::memcpy(pointer_to<void>(first + instruction.raw.disp.offset), &offset, sizeof offset);
    }
  }
}

void Assembler::add_mark(Address byte) {
  Operand one{};
  one.type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
  one.imm.u = 1;
  add(ZYDIS_MNEMONIC_MOV, {in_memory(byte, 1), one});
}

Address Assembler::add_jump(std::optional<std::uint8_t> condition) {
  if (condition) {
    add_bytes(std::array<std::uint8_t, 6>{0x0f, static_cast<std::uint8_t>(0x80 | *condition)});
  } else {
    add_bytes(std::array<std::uint8_t, 5>{0xe9});
  }
  return code_;
}

Address Assembler::add_call() {
  add_bytes(std::array<std::uint8_t, 5>{0xe8});
  return code_;
}

void Assembler::aim(Address end, Address target) {
  const auto offset = static_cast<std::int32_t>(target - end);
  std::memcpy(pointer_to<void>(end - sizeof offset), &offset, sizeof offset);
}

}  // namespace fpmath::watch
