// Enters modules and sites into the log, in terms that outlast the process.
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <cstring>
#include <optional>
#include <span>

#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/trace/agent/agent.h"

namespace fpmath::trace {
namespace {

/// Set by the first mark, which the agent makes as it starts.
Module* program_module = nullptr;

/// Apart from its caller, which may be on a small stack when it is not the first.
__attribute__((noinline)) Module* find_program() {
  std::array<char, sizeof(Module::path)> path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) < 0) path[0] = 0;
  return module_named(path.data());
}

std::optional<Place> place_of(std::uintptr_t address) {
  dl_find_object found;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const bool in_file = _dl_find_object(reinterpret_cast<void*>(address), &found) == 0;
  const link_map* map = in_file ? found.dlfo_link_map : nullptr;
  const Module* module = !in_file              ? module_named("")
                         : map->l_name[0] == 0 ? program_module
                                               : module_named(map->l_name);
  if (module == nullptr) return std::nullopt;
  return Place{shared_log->modules.index_of(*module), in_file ? address - map->l_addr : address};
}

void record_callers(Site& site, std::uintptr_t address) {
  struct Walk {
    Site& site;
    std::uintptr_t address;
    bool past_site = false;
  } state{site, address};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* pointer) {
        Walk& walk = *static_cast<Walk*>(pointer);
        const std::uintptr_t next = _Unwind_GetIP(frame);
        if (!walk.past_site) {
          walk.past_site = next == walk.address;
          return _URC_NO_REASON;
        }
        const auto call = next != 0 ? place_of(next - 1) : std::nullopt;
        if (call) walk.site.callers[walk.site.depth++] = *call;
        return call && walk.site.depth < walk.site.callers.size() ? _URC_NO_REASON
                                                                  : _URC_END_OF_STACK;
      },
      &state);
}

}  // namespace

Module* module_named(const char* path) {
  const std::size_t length = std::strlen(path);
  const bool relative = length > 0 && path[0] != '/';
  return shared_log->modules.find(
      hash_of(std::as_bytes(std::span(path, length))) | 1, [&](Module& module) {
        char* end = module.path.data();
        if (length + 2 > module.path.size()) return;
        if (relative && getcwd(end, module.path.size() - length - 1) != nullptr) {
          end += std::strlen(end);
          *end++ = '/';
        }
        std::memcpy(end, path, length + 1);
      });
}

void mark_program(Mark mark) {
  if (program_module == nullptr) program_module = find_program();
  if (program_module != nullptr) program_module->mark(mark);
}

Site* site_at(std::uintptr_t address, Event event, bool unwind) {
  const std::optional<Place> place = place_of(address);
  if (!place) return nullptr;
  const std::uint64_t key =
      (place->address << 13 | place->module) << 3 | (static_cast<std::uint64_t>(event) + 1);
  return shared_log->sites.find(key, [&](Site& site) {
    site.place = *place;
    site.event = event;
    const bool in_library = &shared_log->modules[place->module] != program_module;
    if (unwind && in_library && event != Event::none) record_callers(site, address);
  });
}

}  // namespace fpmath::trace
