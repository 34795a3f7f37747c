#include "fpmath/utils/trace/agent/own_executable.h"

#include <link.h>

#include <span>

#include "fpmath/utils/trace/machine_code.h"

namespace fpmath::trace {
namespace {

/// Whether `holds(bytes, is_code)` is true of a loaded part of the executable.
bool any_segment(const auto& holds) {
  dl_phdr_info executable{};
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t, void* copy) {
        *static_cast<dl_phdr_info*>(copy) = *first;
        return 1;
      },
      &executable);
  return std::ranges::any_of(
      std::span(executable.dlpi_phdr, executable.dlpi_phnum), [&](const ElfW(Phdr) & segment) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* start = reinterpret_cast<const char*>(executable.dlpi_addr + segment.p_vaddr);
        return segment.p_type == PT_LOAD && (segment.p_flags & PF_R) != 0 &&
               holds(std::string_view(start, segment.p_filesz), (segment.p_flags & PF_X) != 0);
      });
}

bool names(std::string_view symbol) {
  return any_segment(
      [&](std::string_view bytes, bool) { return bytes.find(symbol) != std::string_view::npos; });
}

}  // namespace

bool has_signals_of_its_own() {
  if (!names("__libc_start_main")) return true;
  // A sanitizer's runtime makes such calls only for threads of its own, which do no arithmetic.
  return any_segment([](std::string_view bytes, bool is_code) {
           return is_code && may_set_signals(bytes);
         }) &&
         !names("__sanitizer_");
}

bool has_traps_of_its_own() {
  return any_segment(
      [](std::string_view bytes, bool is_code) { return is_code && may_turn_traps_on(bytes); });
}

bool is_beside_control_write(std::uintptr_t address) {
  return any_segment([&](std::string_view bytes, bool) {
    return address - reinterpret_cast<std::uintptr_t>(bytes.data()) < bytes.size() &&
           may_write_control(bytes);
  });
}

}  // namespace fpmath::trace
