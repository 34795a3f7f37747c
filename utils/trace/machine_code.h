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

/// Whether the code writes the floating-point control register. On x86-64, the start-up code of
/// -ffast-math does not count: it only sets the two flushing bits, 0x8040, for good.
[[nodiscard]] inline bool may_write_control(std::string_view code) {
  using namespace std::string_view_literals;
#ifdef __x86_64__
  // LDMXCSR is 0F AE, or AE after a VEX prefix, with a memory operand and 2 as the register.
  for (std::size_t at = code.find('\xae', 3); at < code.size() - 1;
       at = code.find('\xae', at + 1)) {
    const auto operand = static_cast<unsigned char>(code[at + 1]);
    if ((operand >> 3 & 7) != 2 || operand >> 6 == 3) continue;
    const bool is_load = code[at - 1] == '\x0f' || comes_before(code, at, 2, "\xc5\xf8") ||
                         (code[at - 3] == '\xc4' && code[at - 1] == '\x78');
    if (is_load && !comes_before(code, at, 10, "\x40\x80\0\0"sv)) return true;
  }
  return false;
#else
  // AArch64's MSR FPCR, without the byte that names the source.
  return code.find("\x44\x1b\xd5"sv) != std::string_view::npos;
#endif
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
