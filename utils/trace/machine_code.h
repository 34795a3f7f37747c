// Finds instructions by their bytes. Data among the code can look like one, so each answer is only
// "may", and errs towards caution.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace fpmath::trace {

/// Whether `part` is among the `reach` bytes of `code` that come before `end`.
[[nodiscard]] inline bool comes_before(std::string_view code, std::size_t end, std::size_t reach,
                                       std::string_view part) {
  const std::size_t start = end - std::min(end, reach);
  return std::string_view(code.data() + start, end - start).find(part) != std::string_view::npos;
}

/// Whether `holds(at)` is true of the place of some LDMXCSR in x86-64 code. That is 0F AE, or AE
/// after a VEX prefix, with a memory operand and 2 as the register.
[[nodiscard]] bool any_mxcsr_load(std::string_view code, const auto& holds) {
  for (std::size_t at = code.find('\xae', 3); at < code.size() - 1;
       at = code.find('\xae', at + 1)) {
    const auto operand = static_cast<unsigned char>(code[at + 1]);
    if ((operand >> 3 & 7) != 2 || operand >> 6 == 3) continue;
    const bool is_load = code[at - 1] == '\x0f' || comes_before(code, at, 2, "\xc5\xf8") ||
                         (code[at - 3] == '\xc4' && code[at - 1] == '\x78');
    if (is_load && holds(at)) return true;
  }
  return false;
}

/// Whether the code writes the floating-point control register. On x86-64, the start-up code of
/// -ffast-math does not count: it only sets the two flushing bits, 0x8040, for good.
[[nodiscard]] inline bool may_write_control(std::string_view code) {
  using namespace std::string_view_literals;
#ifdef __x86_64__
  return any_mxcsr_load(
      code, [&](std::size_t at) { return !comes_before(code, at, 10, "\x40\x80\0\0"sv); });
#else
  // AArch64's MSR FPCR, without the byte that names the source.
  return code.find("\x44\x1b\xd5"sv) != std::string_view::npos;
#endif
}

/// Whether x86-64 code turns a trap on as compilers do for `_mm_setcsr(_mm_getcsr() & ~MASK)`: just
/// before an LDMXCSR, a constant clears some of the masks, bits 7 to 12.
[[nodiscard]] inline bool may_turn_traps_on(std::string_view code) {
  const auto clears_mask = [&](std::size_t i) {
    const auto byte = [&](std::size_t k) { return static_cast<unsigned char>(code[k]); };
    const bool is_and = byte(i - 2) == 0x80 && byte(i - 1) >> 3 == 0x1c;
    // AND of AH and its kin; of AL and its kin.
    if (is_and && (byte(i - 1) & 4) != 0) return (~byte(i) & 0x1f) != 0;
    if (byte(i) == 0x7f && (is_and || byte(i - 1) == 0x24)) return true;
    // AND of EAX, of another register or of a place on the stack; MOV to a register.
    const bool takes_word =
        byte(i - 1) == 0x25 || (byte(i - 2) == 0x81 && byte(i - 1) >> 3 == 0x1c) ||
        (byte(i - 4) == 0x81 && byte(i - 3) == 0x64) || byte(i - 1) >> 3 == 0x17;
    return takes_word && (byte(i + 2) & byte(i + 3)) == 0xff &&
           (~(byte(i + 1) << 8 | byte(i)) & 0x1f80) != 0;
  };
  return any_mxcsr_load(code, [&](std::size_t at) {
    constexpr std::size_t reach = 32;
    for (std::size_t i = std::max(at, reach + 4) - reach; i + 2 < at; ++i) {
      if (clears_mask(i)) return true;
    }
    return false;
  });
}

/// Whether x86-64 code itself makes the system call rt_sigaction (13) or rt_sigprocmask (14).
[[nodiscard]] inline bool may_set_signals(std::string_view code) {
  using namespace std::string_view_literals;
  constexpr std::string_view call = "\x0f\x05";
  for (std::size_t at = code.find(call); at != std::string_view::npos;
       at = code.find(call, at + 1)) {
    // The number goes into EAX just before the call, or near it if R10 gets a mask's size, 8.
    const std::size_t reach = comes_before(code, at, 48, "\x41\xba\x08\0\0\0"sv) ? 48 : 5;
    for (const auto number :
         {"\xb8\x0d\0\0\0"sv, "\xb8\x0e\0\0\0"sv, "\xc0\x0d\0\0\0"sv, "\xc0\x0e\0\0\0"sv}) {
      if (comes_before(code, at, reach, number)) return true;
    }
  }
  return false;
}

}  // namespace fpmath::trace
