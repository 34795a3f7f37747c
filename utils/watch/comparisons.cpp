#include "fpmath/utils/watch/comparisons.h"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

namespace fpmath::watch {
namespace {

using Kind = Compared::Kind;

bool writes_zero_flag(const Instruction& instruction) {
  const ZydisAccessedFlags& flags = *instruction.cpu_flags;
  return ((flags.modified | flags.undefined) & ZYDIS_CPUFLAG_ZF) != 0;
}

/// The condition of the first instruction that tests the flags which `setter` leaves.
std::optional<std::uint8_t> first_use(const Instruction& setter, Address end) {
  constexpr int farthest = 32;
  Address next = setter.next();
  for (int i = 0; i < farthest; ++i) {
    const std::optional<Instruction> later = instruction_at(next, end);
    if (!later) break;
    if (const auto condition = later->condition()) return condition;
    if (writes_zero_flag(*later) || later->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE) break;
    next = later->next();
  }
  return std::nullopt;
}

/// The last two operands that are numbers. A vector instruction may have a result and a mask before
/// them, and the kind of comparison after.
std::vector<ZydisDecodedOperand> numbers_of(const Instruction& instruction) {
  std::vector<ZydisDecodedOperand> numbers(instruction.visible().begin(),
                                           instruction.visible().end());
  if (numbers.size() > 2 && numbers.back().type == ZYDIS_OPERAND_TYPE_IMMEDIATE) numbers.pop_back();
  if (numbers.size() > 2) numbers.erase(numbers.begin(), numbers.end() - 2);
  return numbers;
}

/// For the instructions of the vector unit, whose names say what they do.
std::optional<Compared> compared_in_vector(std::string_view name) {
  if (name.starts_with('v')) name.remove_prefix(1);
  const char last = name.back();
  if (name.starts_with("pcmpeq") || name.starts_with("pcmpgt")) {
    if (last != 'd' && last != 'q') return std::nullopt;
    return Compared{Kind::choice, false, last == 'd' ? 4 : 8};
  }
  if (last != 's' && last != 'd') return std::nullopt;
  const std::string_view stem = name.substr(0, name.size() - 2);
  const bool sets_flags = stem == "comi" || stem == "ucomi";
  if (!sets_flags && stem != "cmp" && stem != "min" && stem != "max") return std::nullopt;
  return Compared{sets_flags ? Kind::operands : Kind::choice, true, last == 's' ? 4 : 8};
}

void store_x87(Assembler& code, ZydisRegister number, Address slot) {
  // Only a store that pops keeps all bits, and the stack may have no room for a second copy.
  const auto place = static_cast<std::uint8_t>(ZydisRegisterGetId(number));
  const std::array<std::uint8_t, 2> exchange{0xd9, static_cast<std::uint8_t>(0xc8 + place)};
  code.add_bytes(exchange);
  code.add(ZYDIS_MNEMONIC_FSTP, {in_memory(slot, 10)});
  code.add(ZYDIS_MNEMONIC_FLD, {in_memory(slot, 10)});
  code.add_bytes(exchange);
}

void store(Assembler& code, const Instruction& instruction, const ZydisDecodedOperand& operand,
           int bytes, Address slot, Address spare) {
  if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    std::memcpy(pointer_to<void>(slot), &operand.imm.value, bytes);
  } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
    const Operand part = in_register(bytes == 1   ? ZYDIS_REGISTER_AL
                                     : bytes == 2 ? ZYDIS_REGISTER_AX
                                     : bytes == 4 ? ZYDIS_REGISTER_EAX
                                                  : ZYDIS_REGISTER_RAX);
    code.add(ZYDIS_MNEMONIC_MOV, {in_memory(spare, 8), in_register(ZYDIS_REGISTER_RAX)});
    code.add(ZYDIS_MNEMONIC_MOV, {part, instruction.reused(operand, bytes)});
    code.add(ZYDIS_MNEMONIC_MOV, {in_memory(slot, bytes), part});
    code.add(ZYDIS_MNEMONIC_MOV, {in_register(ZYDIS_REGISTER_RAX), in_memory(spare, 8)});
  } else if (bytes == 10) {
    store_x87(code, operand.reg.value, slot);
  } else if (operand.size <= 64 &&
             ZydisRegisterGetClass(operand.reg.value) <= ZYDIS_REGCLASS_GPR64) {
    code.add(ZYDIS_MNEMONIC_MOV, {in_memory(slot, bytes), in_register(operand.reg.value)});
  } else {
    // Mixing the old and the new encodings is slow.
    const bool is_old = instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    const auto number = static_cast<ZyanU8>(ZydisRegisterGetId(operand.reg.value));
    code.add(is_old ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_VMOVQ,
             {in_memory(slot, 8), in_register(ZydisRegisterEncode(ZYDIS_REGCLASS_XMM, number))});
  }
}

}  // namespace

std::optional<Compared> compared_by(const Instruction& instruction, Address end) {
  const std::vector<ZydisDecodedOperand> numbers = numbers_of(instruction);
  const auto is_of = [](const ZydisDecodedOperand& operand, ZydisRegisterClass kind) {
    return operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
           ZydisRegisterGetClass(operand.reg.value) == kind;
  };
  // A segment holds the guard of the stack, which is random.
  if (numbers.empty() || is_of(numbers[0], ZYDIS_REGCLASS_MMX) ||
      (instruction.attributes & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS)) != 0)
    return std::nullopt;
  if (const auto vector = compared_in_vector(ZydisMnemonicGetString(instruction.mnemonic))) {
    // A register is compared with itself to make a constant, or to find a NaN.
    const bool is_constant = !vector->is_floating &&
                             numbers[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                             numbers[0].reg.value == numbers[1].reg.value;
    return is_constant ? std::nullopt : vector;
  }
  const auto use = writes_zero_flag(instruction) ? first_use(instruction, end) : std::nullopt;
  if (!use) return std::nullopt;
  if (is_of(numbers[0], ZYDIS_REGCLASS_X87)) return Compared{Kind::operands, true, 10};

  // Codes 2, 3, 6 and 7 test for "below" and "above".
  Compared integers{Kind::operands, false, numbers[0].size / 8, (*use & 10) != 2};
  switch (instruction.mnemonic) {
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_SUB: return integers;
    case ZYDIS_MNEMONIC_TEST: integers.kind = Kind::common_bits; return integers;
    default:
      integers.kind = Kind::result;
      const ZydisDecodedOperand& first = instruction.operands[0];
      const bool has_result = first.type == ZYDIS_OPERAND_TYPE_REGISTER &&
                              ZydisRegisterGetClass(first.reg.value) <= ZYDIS_REGCLASS_GPR64 &&
                              first.size == numbers[0].size &&
                              (first.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
      return has_result ? std::optional(integers) : std::nullopt;
  }
}

void add_storing(Assembler& code, const Instruction& instruction, const Compared& compared,
                 Address slots, Address spare) {
  if (compared.kind == Kind::result) {
    code.add_copy(instruction);
    return store(code, instruction, instruction.operands[0], compared.bytes, slots, spare);
  }
  const std::vector<ZydisDecodedOperand> numbers = numbers_of(instruction);
  for (std::size_t k = 0; k < numbers.size(); ++k)
    store(code, instruction, numbers[k], compared.bytes, slots + 16 * k, spare);
  code.add_copy(instruction);
}

}  // namespace fpmath::watch
