#include "fpmath/utils/subject/native/shared_object.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

/// The library's calls to its own functions must not reach the system's of the same name. The
/// sanitizers, which rely on exactly that, refuse the flag.
int own_symbols_first() {
  return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr ? 0 : RTLD_DEEPBIND;
}

std::string build_id_in(const char* notes, std::size_t size, std::size_t alignment) {
  const auto aligned = [&](std::size_t n) { return (n + alignment - 1) & ~(alignment - 1); };
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
    const std::size_t content = aligned(at + sizeof *note + note->n_namesz);
    if (note->n_type == NT_GNU_BUILD_ID) {
      const std::span bytes(reinterpret_cast<const unsigned char*>(notes + content),
                            note->n_descsz);
      return fmt::format("{:02x}", fmt::join(bytes, ""));
    }
    at = aligned(content + note->n_descsz);
  }
  return "";
}

std::span<const ElfW(Phdr)> segments_of(const link_map& map) {
  struct Search {
    std::uintptr_t base;
    std::span<const ElfW(Phdr)> segments;
  } search{map.l_addr, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* data) {
        auto& [base, segments] = *static_cast<Search*>(data);
        if (object->dlpi_addr != base) return 0;
        segments = {object->dlpi_phdr, object->dlpi_phnum};
        return 1;
      },
      &search);
  return search.segments;
}

std::span<const char> memory_of(const link_map& map, const ElfW(Phdr) & segment) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
  return {reinterpret_cast<const char*>(map.l_addr + segment.p_vaddr), segment.p_memsz};
}

std::string build_id_of(const link_map& map, const std::string& path) {
  for (const auto& segment : segments_of(map)) {
    if (segment.p_type != PT_NOTE) continue;
    const std::span notes = memory_of(map, segment);
    std::string id = build_id_in(notes.data(), notes.size(), segment.p_align == 8 ? 8 : 4);
    if (!id.empty()) return id;
  }
  return hash_of_file(path);
}

const link_map* map_of(void* handle) {
  const link_map* map = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map;
}

std::vector<const link_map*> loaded_objects() {
  std::vector<const link_map*> maps;
  for (const link_map* map = map_of(dlopen(nullptr, RTLD_LAZY)); map != nullptr; map = map->l_next)
    maps.push_back(map);
  return maps;
}

std::vector<const link_map*> needed_by(const link_map& map) {
  std::uintptr_t strings = 0;
  std::vector<std::uintptr_t> names;
  for (const ElfW(Dyn)* entry = map.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (entry->d_tag == DT_NEEDED) names.push_back(entry->d_un.d_val);
  }
  // The loader does not relocate a dynamic section that is read-only.
  if (strings < map.l_addr) strings += map.l_addr;
  std::vector<const link_map*> needed;
  for (const std::uintptr_t name : names) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    void* handle = dlopen(reinterpret_cast<const char*>(strings + name), RTLD_LAZY | RTLD_NOLOAD);
    if (handle != nullptr) needed.push_back(map_of(handle));
  }
  return needed;
}

}  // namespace

SharedObject::SharedObject(const std::string& name) {
  const ScopedMode restore(Mode{});
  const ControlState before = control_state();
  const int flags = RTLD_NOW | RTLD_LOCAL | own_symbols_first();
  const std::vector<const link_map*> present = loaded_objects();
  {
    const Preparing constructors_may_hang(false);
    handle_ = dlopen(name.empty() ? nullptr : name.c_str(), flags);
  }
  if (handle_ == nullptr) throw Error("cannot load {}", dlerror());
  load_effect_ = describe_change(before, control_state());
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map_));
  brought_ = loaded_objects();
  std::erase_if(brought_,
                [&](const link_map* map) { return std::ranges::count(present, map) > 0; });
  // A file in memory has no other name than its link.
  std::error_code nameless;
  path_ = std::filesystem::canonical(name.empty() ? "/proc/self/exe" : map_->l_name, nameless);
  if (nameless) path_ = map_->l_name;
}

void* SharedObject::find(const std::string& symbol) const {
  void* address = dlsym(handle_, symbol.c_str());
  return owns(address) ? address : nullptr;
}

bool SharedObject::owns(const void* address) const {
  Dl_info info{};
  void* owner = nullptr;
  return address != nullptr && dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) != 0 &&
         owner == map_;
}

std::uint64_t SharedObject::offset_of(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - map_->l_addr;
}

std::string SharedObject::build_id() const { return build_id_of(*map_, path_); }

std::vector<std::span<const char>> SharedObject::static_memory() const {
  std::vector<std::span<const char>> spans;
  for (const auto& segment : segments_of(*map_)) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
      spans.push_back(memory_of(*map_, segment));
  }
  return spans;
}

Dependencies SharedObject::dependencies() const {
  std::vector<const link_map*> all{map_};
  const auto add = [&](const link_map* map) {
    if (std::ranges::count(all, map) == 0) all.push_back(map);
  };
  std::ranges::for_each(brought_, add);
  Dependencies found;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::ranges::for_each(needed_by(*all[i]), add);
    if (i == 0) continue;
    const std::filesystem::path file = all[i]->l_name;
    // Two folders may hold files of one name.
    found[file.filename()] += build_id_of(*all[i], file);
  }
  return found;
}

}  // namespace fpmath::inline subject
