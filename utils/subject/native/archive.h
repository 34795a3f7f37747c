// A static library is linked into a shared object of its own, its wrapper. There it cannot replace
// any function of this program, and its symbols may be hidden.
#pragma once

#include "fpmath/utils/subject/abi/symbol_forms.h"
#include "fpmath/utils/subject/native/symbol_library.h"

namespace fpmath::inline subject {

[[nodiscard]] bool is_archive(const std::string& path);

/// It leaves out their dates, and covers those that a thin archive only names.
[[nodiscard]] std::string hash_of_members(const std::string& path);

/// Whether an archive that defines these functions passes a bfloat16 as an integer.
[[nodiscard]] bool has_integer_bfloat16(const std::vector<std::string>& defined);

/// Its build id is a hash of the archive's members, so it stays when the wrapper changes. Throws
/// `Error` with the linker's messages.
[[nodiscard]] std::unique_ptr<SymbolLibrary> open_archive(const std::string& spec,
                                                          const std::string& path,
                                                          const LibraryOptions& options,
                                                          const Variant& variant);

/// Whether a checkpoint of an earlier release, 16c25fd or 579190f, would know this archive's
/// subject by `build_id`. Those hold the id of their own wrapper, which is linked again to tell.
[[nodiscard]] bool is_released_id(const SubjectInfo& info, const std::string& build_id);

}  // namespace fpmath::inline subject
