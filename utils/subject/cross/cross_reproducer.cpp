// The programs use the registers, as the server does: the library may have its own <fenv.h>.
#include "fpmath/utils/subject/cross/cross_reproducer.h"

#include <fmt/format.h>

#include <array>

#include "fpmath/utils/subject/native/reproducer.h"
#include "fpmath/utils/subject/program/program_subject.h"

namespace fpmath::inline subject {
namespace {

/// Instructions on the variable `word`.
struct RegisterAccess {
  std::string_view read_control;
  std::string_view write_control;
  std::string_view read_status;
  std::string_view write_status;
  /// The control bits of each of `all_roundings`, and the one that flushes.
  std::array<unsigned, 4> roundings;
  unsigned flush;
  /// The status bits of invalid, divbyzero, overflow, underflow and inexact.
  std::array<unsigned, 5> flags;
};

RegisterAccess access_to(CrossTarget::Unit unit) {
  if (unit == CrossTarget::Unit::riscv)
    return {"frrm %0", "fsrm %0", "frflags %0", "fsflags %0", {0, 3, 2, 1}, 0, {16, 8, 4, 2, 1}};
  const bool wide = unit == CrossTarget::Unit::aarch64;
  return {wide ? "mrs %0, fpcr" : "vmrs %0, fpscr",
          wide ? "msr fpcr, %0" : "vmsr fpscr, %0",
          wide ? "mrs %0, fpsr" : "vmrs %0, fpscr",
          wide ? "msr fpsr, %0" : "vmsr fpscr, %0",
          {0, 1 << 22, 2 << 22, 3 << 22},
          1 << 24,
          {1, 2, 4, 8, 16}};
}

std::string reading(std::string_view instruction, std::string_view variable) {
  return fmt::format("  __asm__ volatile(\"{}\" : \"=r\"({}) : : \"memory\");\n", instruction,
                     variable);
}

std::string writing(std::string_view instruction, std::string_view value) {
  return fmt::format("  __asm__ volatile(\"{}\" : : \"r\"({}) : \"memory\");\n", instruction,
                     value);
}

}  // namespace

std::string cross_reproducer(const Subject& subject, const CrossTarget& target,
                             const Convention& convention, const std::string& command,
                             const Repeat& repeat) {
  const CallText call =
      call_text(subject, {.convention = convention, .model = target.model}, repeat);
  std::string before;
  std::string after;
  std::string flags;
  if (has_flags(subject)) {
    const RegisterAccess access = access_to(target.unit);
    const auto [rounding, denormals] = repeat.mode;
    before = "  unsigned long control, status;\n" + reading(access.read_status, "status") +
             writing(access.write_status, "status & ~31UL");
    after = reading(access.read_status, "status");
    if (repeat.mode != Mode{}) {
      const unsigned bits = access.roundings.at(static_cast<std::size_t>(rounding)) |
                            (denormals != Denormals::ieee ? access.flush : 0);
      before += fmt::format("  // rounding {}, denormals {}\n", name(rounding), name(denormals)) +
                reading(access.read_control, "control") +
                writing(access.write_control, fmt::format("control | {:#x}", bits));
      after += writing(access.write_control, "control");
    }
    const std::vector<std::string> names = flag_names(FE_ALL_EXCEPT);
    for (std::size_t k = 0; k < names.size(); ++k)
      flags += fmt::format("  if (status & {}) printf(\"{}, \");\n", access.flags.at(k), names[k]);
  }
  return comment_line(command) +
         fmt::format(
             "#include <errno.h>\n#include <stdio.h>\n\n{}\nint main(void) {{\n{}  errno = 0;\n{}"
             "  {};\n{}  const int error = errno;\n{}{}"
             "  printf(\"errno %s\\n\", error == EDOM ? \"EDOM\" : error == ERANGE ? \"ERANGE\" : "
             "error ? \"other\" : \"0\");\n}}\n",
             call.declaration, call.definitions, before, call.call, after, call.printing, flags);
}

}  // namespace fpmath::inline subject
