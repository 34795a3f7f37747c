// The copy is made instruction by instruction, along every jump and call from the entry. What is
// added to it changes no register or flag and nothing on the stack, so it computes what the
// original does. Wherever something cannot be copied, it jumps to the original, which then runs
// unwatched until it returns.
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <unordered_map>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/watch/comparisons.h"
#include "fpmath/utils/watch/copy.h"

namespace fpmath::watch {
namespace {

/// Beyond these, code is left unwatched.
constexpr std::size_t most_marks = 1 << 14;
constexpr std::size_t most_instructions = 1 << 17;
/// A comparison keeps the numbers of so many turns, each in `turn_bytes`. One byte counts them, in
/// steps that wrap after the last.
constexpr int kept_turns = 16;
constexpr int turn_bytes = 32;
constexpr int turn_step = 256 / kept_turns;

/// The variables of the copy.
struct Record {
  /// These hold registers that the added code needs.
  std::uint64_t spare;
  std::uint64_t second_spare;
  std::uint64_t backward_jumps;
  /// The last indirect jump to a target that it had not had before: its variable, and the target.
  Address missed_chain;
  Address missed_target;
  std::array<std::uint8_t, most_marks + 16> marks;
  /// For each comparison.
  std::array<std::uint8_t, most_marks + 16> turns;
};

dl_find_object file_at(void* address) {
  dl_find_object file{};
  if (_dl_find_object(address, &file) != 0) throw Error("the code is in no file");
  return file;
}

class Copy final : public WatchedCopy {
 public:
  explicit Copy(void* entry)
      : file_(file_at(entry)),
        first_(reinterpret_cast<Address>(file_.dlfo_map_start)),
        end_(reinterpret_cast<Address>(file_.dlfo_map_end)),
        code_(first_, end_),
        record_(*pointer_to<Record>(code_.variable(sizeof(Record)))),
        entry_(code_.here()) {
    open_jumps_.emplace_back(code_.add_jump(), reinterpret_cast<Address>(entry));
    copy_targets();
  }

  [[nodiscard]] void* entry() const override { return pointer_to<void>(entry_); }

  std::uint64_t record(const std::function<void()>& call) override {
    for (;;) {
      std::fill_n(record_.marks.begin(), marks().size(), 0);
      std::fill_n(record_.turns.begin(), comparisons.size(), 0);
      record_.backward_jumps = 0;
      call();
      if (record_.missed_chain == 0) break;
      add_link(std::exchange(record_.missed_chain, 0), record_.missed_target);
      copy_targets();
    }
    for (const std::size_t index : choices_) {
      const auto both = operands(index, std::nullopt);
      if (!both) continue;
      const int order = both->first < both->second ? 0 : both->first == both->second ? 1 : 2;
      record_.marks[comparisons[index].mark + 1 + order] = 1;
    }
    return record_.backward_jumps;
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override {
    return std::span(record_.marks).first(std::size_t{mark_count_ + 7} / 8 * 8);
  }

  [[nodiscard]] std::size_t turns(std::size_t index) const override {
    if (record_.marks[comparisons[index].mark] == 0) return 0;
    return record_.turns[index] == 0 ? kept_turns : record_.turns[index] / turn_step;
  }

  [[nodiscard]] std::optional<std::pair<Ordinal, Ordinal>> operands(
      std::size_t index, std::optional<std::size_t> turn) const override {
    if (turn.value_or(0) >= turns(index)) return std::nullopt;
    const auto& [compared, slots] = stored_[index];
    auto [a, b] = *pointer_to<std::array<UInt128, 2>>(slots + (turn ? *turn + 1 : 0) * turn_bytes);
    if (compared.kind == Compared::Kind::common_bits) a &= std::exchange(b, 0);
    const auto ordinal = [&how = compared](UInt128 bits) -> std::optional<Ordinal> {
      const int unused = 128 - 8 * how.bytes;
      if (!how.is_floating) {
        return how.is_signed ? static_cast<Ordinal>(bits << unused) >> unused
                             : static_cast<Ordinal>(bits << unused >> unused);
      }
      static constexpr std::array layouts{layout_of(FormatId::binary32),
                                          layout_of(FormatId::binary64), layout_of(FormatId::x87)};
      const FormatLayout& layout = layouts.at(how.bytes == 10 ? 2 : how.bytes / 8);
      const Encoding encoding = layout.from_memory(bits << unused >> unused);
      const Encoding magnitude = layout.magnitude(encoding);
      if (magnitude > layout.infinity()) return std::nullopt;
      return static_cast<Ordinal>(magnitude) * (magnitude == encoding ? 1 : -1);
    };
    const auto first = ordinal(a);
    const auto second = ordinal(b);
    return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
  }

 private:
  [[nodiscard]] bool is_own(Address address) const { return first_ <= address && address < end_; }

  template <typename T>
  static Operand variable(T& place) {
    return in_memory(reinterpret_cast<Address>(&place), sizeof place);
  }
  Address& new_variable(Address value) { return *pointer_to<Address>(code_.variable(8)) = value; }

  Mark new_marks(Mark count) { return std::exchange(mark_count_, mark_count_ + count); }
  void add_mark(Mark mark) { code_.add_mark(reinterpret_cast<Address>(&record_.marks.at(mark))); }
  void add_move(const Operand& to, const Operand& from) {
    code_.add(ZYDIS_MNEMONIC_MOV, {to, from});
  }
  void add_jump_to_original(Address target) {
    code_.add(ZYDIS_MNEMONIC_JMP, {variable(new_variable(target))});
  }

  void copy_targets() {
    for (; !open_jumps_.empty(); open_jumps_.pop_front()) {
      const auto [jump, target] = open_jumps_.front();
      if (!copies_.contains(target)) copy_from(target);
      Assembler::aim(jump, copies_.at(target));
    }
  }

  /// Copies instructions for as long as each leads to the next.
  void copy_from(Address address) {
    flag_setter_.reset();
    while (copies_.emplace(address, code_.here()).second) {
      const bool has_room = mark_count_ < most_marks && copies_.size() < most_instructions;
      const auto instruction =
          has_room && is_own(address) ? instruction_at(address, end_) : std::nullopt;
      if (!instruction) return add_jump_to_original(address);
      if (!copy(*instruction)) return;
      address = instruction->next();
    }
    Assembler::aim(code_.add_jump(), copies_.at(address));
  }

  /// Says whether the next instruction may run after this one.
  bool copy(const Instruction& instruction) {
    const ZydisMnemonic name = instruction.mnemonic;
    const bool is_relative = instruction.raw.imm[0].is_relative != 0;
    if (const auto condition = instruction.condition()) {
      copy_conditional(instruction, *condition);
    } else if (name == ZYDIS_MNEMONIC_JMP || name == ZYDIS_MNEMONIC_CALL) {
      copy_transfer(instruction);
      flag_setter_.reset();
      return name == ZYDIS_MNEMONIC_CALL && !ends_function(instruction.next());
    } else if (is_relative) {
      add_jump_to_original(instruction.address);
      return false;
    } else if (const auto compared = compared_by(instruction, end_)) {
      copy_comparison(instruction, *compared);
    } else {
      code_.add_copy(instruction);
    }
    return name != ZYDIS_MNEMONIC_RET && name != ZYDIS_MNEMONIC_UD2 && name != ZYDIS_MNEMONIC_HLT &&
           name != ZYDIS_MNEMONIC_INT3;
  }

  /// Whether only padding lies before the next function, as after a call that never returns. The
  /// table for unwinding lists the functions, even in a stripped file.
  [[nodiscard]] bool ends_function(Address address) const {
    struct Entry {
      std::int32_t start;
      std::int32_t description;
    };
    struct Header {
      std::array<std::uint8_t, 4> version_and_encodings;
      std::int32_t frames;
      std::uint32_t count;
    };
    constexpr std::array<std::uint8_t, 4> as_linkers_write_it{1, 0x1b, 3, 0x3b};
    const auto* header = static_cast<const Header*>(file_.dlfo_eh_frame);
    if (header == nullptr || header->version_and_encodings != as_linkers_write_it) return false;
    const std::span table(reinterpret_cast<const Entry*>(header + 1), header->count);
    for (;;) {
      const auto offset = static_cast<std::int32_t>(address - reinterpret_cast<Address>(header));
      if (std::ranges::binary_search(table, offset, {}, &Entry::start)) return true;
      const auto padding = instruction_at(address, end_);
      if (!padding || padding->mnemonic != ZYDIS_MNEMONIC_NOP) return false;
      address = padding->next();
    }
  }

  void copy_comparison(const Instruction& instruction, const Compared& compared) {
    const bool chooses = compared.kind == Compared::Kind::choice;
    if (chooses) {
      choices_.push_back(comparisons.size());
    } else {
      flag_setter_ = comparisons.size();
    }
    const Mark mark = new_marks(chooses ? 4 : 1);
    comparisons.push_back({mark, mark_count_});
    stored_.emplace_back(compared, code_.variable(std::size_t{1 + kept_turns} * turn_bytes));
    add_mark(mark);
    add_storing(code_, instruction, compared, stored_.back().second,
                reinterpret_cast<Address>(&record_.spare));
    keep_turn(record_.turns.at(comparisons.size() - 1), stored_.back().second, compared.bytes);
  }

  /// Copies the two numbers at `slots` to their turn's place, which is among those that follow.
  void keep_turn(std::uint8_t& counter, Address slots, int bytes) {
    const Operand rcx = in_register(ZYDIS_REGISTER_RCX);
    add_move(variable(record_.spare), rax_);
    add_move(variable(record_.second_spare), rcx);
    code_.add(ZYDIS_MNEMONIC_MOVZX, {rax_, variable(counter)});
    code_.add(ZYDIS_MNEMONIC_LEA, {rcx, past_rax(turn_step)});
    add_move(variable(counter), in_register(ZYDIS_REGISTER_CL));
    code_.add(ZYDIS_MNEMONIC_LEA, {rcx, in_memory(slots + turn_bytes, 8)});
    Operand place = in_memory(0, 8);
    place.mem.base = ZYDIS_REGISTER_RCX;
    place.mem.index = ZYDIS_REGISTER_RAX;
    place.mem.scale = turn_bytes / turn_step;
    code_.add(ZYDIS_MNEMONIC_LEA, {rax_, place});
    for (Address offset = 0; offset < turn_bytes; offset += bytes > 8 ? 8 : 16) {
      add_move(rcx, in_memory(slots + offset, 8));
      add_move(past_rax(offset), rcx);
    }
    add_move(rcx, variable(record_.second_spare));
    add_move(rax_, variable(record_.spare));
  }

  static Operand past_rax(Address offset) {
    Operand place = in_memory(offset, 8);
    place.mem.base = ZYDIS_REGISTER_RAX;
    return place;
  }

  void copy_conditional(const Instruction& instruction, std::uint8_t condition) {
    const Mark mark = new_marks(2);
    if (flag_setter_) comparisons[*flag_setter_].end = mark_count_;
    const Address otherwise = code_.add_jump(condition ^ 1);
    add_mark(mark + 1);
    const bool is_jump = instruction.meta.category == ZYDIS_CATEGORY_COND_BR;
    if (is_jump) {
      jumps.push_back({instruction.address - file_.dlfo_link_map->l_addr, mark});
      copy_transfer(instruction);
    }
    const Address onward = code_.add_jump();
    Assembler::aim(otherwise, code_.here());
    add_mark(mark);
    Assembler::aim(onward, code_.here());
    if (!is_jump) code_.add_copy(instruction);
  }

  /// A jump or a call, without its condition.
  void copy_transfer(const Instruction& instruction) {
    const ZydisDecodedOperand& operand = instruction.operands[0];
    const bool is_call = instruction.mnemonic == ZYDIS_MNEMONIC_CALL;
    const std::optional<Address> target = instruction.target_of(operand);
    if (target && operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      if (!is_call && *target <= instruction.address) count_backward_jump();
      open_jumps_.emplace_back(is_call ? code_.add_call() : code_.add_jump(), *target);
      return;
    }
    // The target goes into a register, and down a chain of tests for those that it has had. The
    // chain's end notes a new one, for `record` to link in. No compiler keeps flags over this.
    const Address past_end = code_.add_jump();
    Address& chain = new_variable(code_.here());
    add_move(variable(record_.missed_target), rax_);
    code_.add(ZYDIS_MNEMONIC_LEA, {rax_, variable(chain)});
    add_move(variable(record_.missed_chain), rax_);
    add_move(rax_, variable(record_.spare));
    code_.add(ZYDIS_MNEMONIC_JMP, {variable(record_.missed_target)});
    // A call through the table of the dynamic linker has its target already.
    if (target) add_link(reinterpret_cast<Address>(&chain), *pointer_to<Address>(*target));
    Assembler::aim(past_end, code_.here());
    add_move(variable(record_.spare), rax_);
    add_move(rax_, instruction.reused(operand, 8));
    code_.add(is_call ? ZYDIS_MNEMONIC_CALL : ZYDIS_MNEMONIC_JMP, {variable(chain)});
  }

  /// Puts a test for `target` at the head of a chain.
  void add_link(Address chain, Address target) {
    constexpr std::uint8_t not_equal = 5;
    const Address rest = std::exchange(*pointer_to<Address>(chain), code_.here());
    code_.add(ZYDIS_MNEMONIC_CMP, {rax_, variable(new_variable(target))});
    Assembler::aim(code_.add_jump(not_equal), rest);
    add_move(rax_, variable(record_.spare));
    if (!is_own(target)) return add_jump_to_original(target);
    // Each case of a `switch` is a choice.
    if (mark_count_ < most_marks) add_mark(new_marks(1));
    open_jumps_.emplace_back(code_.add_jump(), target);
  }

  void count_backward_jump() {
    add_move(variable(record_.spare), rax_);
    add_move(rax_, variable(record_.backward_jumps));
    code_.add(ZYDIS_MNEMONIC_LEA, {rax_, past_rax(1)});
    add_move(variable(record_.backward_jumps), rax_);
    add_move(rax_, variable(record_.spare));
  }

  const Operand rax_ = in_register(ZYDIS_REGISTER_RAX);
  dl_find_object file_;
  Address first_;
  Address end_;
  Assembler code_;
  Record& record_;
  Address entry_;
  Mark mark_count_ = 0;
  /// The copy of each instruction, by the original's address.
  std::unordered_map<Address, Address> copies_;
  /// The jumps of the copy that have yet to be aimed, each with the original's target.
  std::deque<std::pair<Address, Address>> open_jumps_;
  /// For each comparison, how and where its last numbers are stored.
  std::vector<std::pair<Compared, Address>> stored_;
  /// The comparisons whose three outcomes `record` marks.
  std::vector<std::size_t> choices_;
  /// The comparison whose flags a condition would test now.
  std::optional<std::size_t> flag_setter_;
};

}  // namespace

std::unique_ptr<WatchedCopy> watched_copy(void* entry) { return std::make_unique<Copy>(entry); }

}  // namespace fpmath::watch
