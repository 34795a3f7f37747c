#include "fpmath/utils/subject/native/shared_object.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>

#include "fpmath/utils/subject/native/builds.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

/// The library's calls to its own functions must not reach the system's of the same name. The
/// sanitizers, which rely on exactly that, refuse the flag.
int own_symbols_first() {
  return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr ? 0 : RTLD_DEEPBIND;
}

const link_map* map_of(void* handle) {
  const link_map* map = nullptr;
  if (handle != nullptr) dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map;
}

/// What fpmath itself has loaded into this process.
struct Loaded {
  std::set<const link_map*> objects;
  /// How many the process had closed by then.
  std::uint64_t closed = 0;
  /// The first object of the second namespace, if there is one.
  void* apart = nullptr;
};
Loaded loaded;

Lmid_t namespace_of(void* handle) {
  Lmid_t id = LM_ID_NEWLM;
  if (handle != nullptr) dlinfo(handle, RTLD_DI_LMID, &id);
  return id;
}

std::vector<const link_map*> objects_in_process() {
  std::vector<const link_map*> maps;
  for (const link_map* map : {map_of(dlopen(nullptr, RTLD_LAZY)), map_of(loaded.apart)}) {
    for (; map != nullptr; map = map->l_next) maps.push_back(map);
  }
  return maps;
}

std::uint64_t closed_objects() {
  std::uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* data) {
        *static_cast<std::uint64_t*>(data) = object->dlpi_subs;
        return 1;
      },
      &count);
  return count;
}

/// Lines such as "libm.so.6 => /lib/libm.so.6 (0x7f00)", for what a program would load with the
/// file. None of its code runs.
std::string loader_listing(const std::string& path) {
  Dl_info loader{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
  dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader);
  if (loader.dli_fname == nullptr) return "";
  return found_once("needed by " + build_id_of(path), [&] {
    try {
      return run_process({loader.dli_fname, "--list", path}).output;
    } catch (const Error&) {
      // Under an emulator, the loader may be no program that the host can start.
      return std::string();
    }
  });
}

/// Whether the file links a library of its own, in place of which the loader would give it another
/// of that name that this process already has.
bool clashes_with_process(const std::string& path) {
  return std::ranges::any_of(
      split_words(loader_listing(path), "\t\n"), [](const std::string& line) {
        const std::size_t arrow = line.find(" => ");
        const std::size_t end = line.rfind(" (");
        if (arrow == std::string::npos || end == std::string::npos || end < arrow + 4) return false;
        const link_map* present =
            map_of(dlopen(line.substr(0, arrow).c_str(), RTLD_LAZY | RTLD_NOLOAD));
        return present != nullptr &&
               build_id_of(present->l_name) != build_id_of(line.substr(arrow + 4, end - arrow - 4));
      });
}

/// The folders in which the loader looks for what the object opens by a bare name.
std::set<std::filesystem::path> search_folders(const link_map* map) {
  // In glibc, an object's handle is its map.
  void* handle = const_cast<link_map*>(map);
  Dl_serinfo size{};
  if (dlinfo(handle, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
  std::vector<Dl_serinfo> room(size.dls_size / sizeof size + 1, size);
  dlinfo(handle, RTLD_DI_SERINFO, room.data());
  std::set<std::filesystem::path> folders;
  for (const Dl_serpath& folder : std::span(&room[0].dls_serpath[0], size.dls_cnt))
    folders.emplace(folder.dls_name);
  return folders;
}

/// Whether the object's run path holds a library of its own, in place of which `dlopen` would give
/// it another of that name that this process already has.
bool run_path_clashes(const link_map* map) {
  const std::vector<const link_map*> present = objects_in_process();
  const std::set<std::filesystem::path> usual = search_folders(present.front());
  return std::ranges::any_of(search_folders(map), [&](const std::filesystem::path& folder) {
    return !usual.contains(folder) && std::ranges::any_of(present, [&](const link_map* other) {
      const std::filesystem::path own = folder / std::filesystem::path(other->l_name).filename();
      std::error_code absent;
      return is_regular_file(own, absent) && build_id_of(own) != build_id_of(other->l_name);
    });
  });
}

std::vector<const link_map*> needed_by(const link_map& map, Lmid_t space) {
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
    const auto* text = reinterpret_cast<const char*>(strings + name);
    void* handle = dlmopen(space, text, RTLD_LAZY | RTLD_NOLOAD);
    if (handle != nullptr) needed.push_back(map_of(handle));
  }
  return needed;
}

}  // namespace

SharedObject::SharedObject(const std::string& name) {
  const bool is_file = name.find('/') != std::string::npos;
  load(name, is_file && clashes_with_process(name));
  // Only a loaded object tells its run path. That copy is then left unused.
  if (is_file && namespace_of(handle_) == LM_ID_BASE &&
      (run_path_clashes(map_) || std::ranges::any_of(brought_, run_path_clashes)))
    load(name, true);
}

void SharedObject::load(const std::string& name, bool apart) {
  const int flags = RTLD_NOW | RTLD_LOCAL | own_symbols_first();
  const std::vector<const link_map*> present = objects_in_process();
  const std::uint64_t closed = closed_objects();
  {
    const Preparing constructors_may_hang(false);
    const ScopedMode restore(Mode{}, program_state());
    const ControlState before = control_state();
    handle_ = apart ? dlmopen(namespace_of(loaded.apart), name.c_str(), flags)
                    : dlopen(name.empty() ? nullptr : name.c_str(), flags);
    keep_change(before, control_state());
  }
  if (handle_ == nullptr) throw Error("cannot load {}", dlerror());
  if (apart && loaded.apart == nullptr) loaded.apart = handle_;
  if (apart) errno_location_ = reinterpret_cast<int* (*)()>(dlsym(handle_, "__errno_location"));
  map_ = map_of(handle_);
  brought_ = objects_in_process();
  std::erase_if(brought_,
                [&](const link_map* map) { return std::ranges::count(present, map) > 0; });
  if (loaded.objects.empty()) loaded = {{present.begin(), present.end()}, closed, loaded.apart};
  loaded.objects.insert(brought_.begin(), brought_.end());
  loaded.closed += closed_objects() - closed;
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

std::vector<std::span<const char>> SharedObject::static_memory() const {
  const ElfW(Phdr)* segments = nullptr;
  const int count = dlinfo(handle_, RTLD_DI_PHDR, static_cast<void*>(&segments));
  std::vector<std::span<const char>> spans;
  for (const auto& segment : std::span(segments, std::max(count, 0))) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    spans.emplace_back(reinterpret_cast<const char*>(map_->l_addr + segment.p_vaddr),
                       segment.p_memsz);
  }
  return spans;
}

BatchFunction SharedObject::sharing_errno(BatchFunction kernel) const {
  if (errno_location_ == nullptr) return kernel;
  return [kernel = std::move(kernel), location = errno_location_](const Batch& batch) {
    *location() = errno;
    kernel(batch);
    errno = *location();
  };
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
    std::ranges::for_each(needed_by(*all[i], namespace_of(handle_)), add);
    if (i == 0) continue;
    const std::filesystem::path file = all[i]->l_name;
    // Two folders may hold files of one name.
    found[file.filename()] += build_id_of(file);
  }
  return found;
}

const Dependencies& opened_by_calls() {
  static Dependencies opened;
  for (const link_map* map : objects_in_process()) {
    if (loaded.objects.contains(map) || opened.contains(map->l_name)) continue;
    if (loaded.apart == nullptr && clashes_with_process(map->l_name)) {
      throw Error(
          "a call opened {}, which got one of fpmath's libraries in place of its own of that name; "
          "link it to the library under test",
          map->l_name);
    }
    opened.emplace(map->l_name, build_id_of(map->l_name));
  }
  if (closed_objects() != loaded.closed || a_call_changed_state) opened.try_emplace("");
  return opened;
}

}  // namespace fpmath::inline subject
