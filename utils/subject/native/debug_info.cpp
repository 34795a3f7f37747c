#include "fpmath/utils/subject/native/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <span>
#include <utility>

#include "fpmath/utils/support/elf_file.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

using Die = std::optional<Dwarf_Die>;
using TypeKind = DeclaredType::Kind;

/// No type that can be called nests so deeply, and a damaged file may go in circles.
constexpr int deepest_type = 32;

Die reference_in(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr_integrate(&die, name, &attribute), &target) == nullptr)
    return {};
  return target;
}

std::string text_in(Dwarf_Die die, unsigned name = DW_AT_name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text != nullptr ? text : "";
}

/// 0 if there is none.
Dwarf_Word number_in(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die die, std::initializer_list<int> tags) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&die, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    if (std::ranges::count(tags, dwarf_tag(&child)) > 0) children.push_back(child);
  }
  return children;
}

std::size_t size_of_type(Dwarf_Die type) {
  Dwarf_Word size = 0;
  dwarf_aggregate_size(&type, &size);
  return size;
}

/// Whether a member function is a destructor, or a copy or move constructor, of `type`.
bool copies_or_destroys(Dwarf_Die function, Dwarf_Die type) {
  const std::string name = text_in(type);
  if (text_in(function) != name.substr(0, name.find('<')))
    return text_in(function).starts_with('~');
  // The first parameter is `this`.
  const std::vector<Dwarf_Die> parameters = children_of(function, {DW_TAG_formal_parameter});
  Die taken = parameters.size() > 1 ? reference_in(parameters[1], DW_AT_type) : Die();
  if (taken) taken = reference_in(*taken, DW_AT_type);
  return taken && dwarf_peel_type(&*taken, &*taken) == 0 && text_in(*taken) == name;
}

/// C++ passes a class by its address if the class has such a function of its own. Clang says so,
/// and GCC only lists the functions.
bool is_passed_by_address(Dwarf_Die type) {
  if (const Dwarf_Word told = number_in(type, DW_AT_calling_convention); told != 0)
    return told == DW_CC_pass_by_reference;
  return std::ranges::any_of(children_of(type, {DW_TAG_subprogram}), [&](Dwarf_Die function) {
    return dwarf_hasattr(&function, DW_AT_artificial) == 0 &&
           dwarf_hasattr(&function, DW_AT_deleted) == 0 &&
           number_in(function, DW_AT_defaulted) != DW_DEFAULTED_in_class &&
           copies_or_destroys(function, type);
  });
}

std::string spelling(Die type, int depth = 0) {
  if (!type) return "void";
  if (depth > deepest_type) return "?";
  const auto inner = [&] { return spelling(reference_in(*type, DW_AT_type), depth + 1); };
  switch (dwarf_tag(&*type)) {
    case DW_TAG_pointer_type: return inner() + '*';
    case DW_TAG_reference_type: return inner() + '&';
    case DW_TAG_const_type: return depth == 0 ? inner() : "const " + inner();
    case DW_TAG_restrict_type:
    case DW_TAG_volatile_type:
      return spelling(reference_in(*type, DW_AT_type), depth + (depth > 0));
    case DW_TAG_array_type: return fmt::format("{} bytes of {}", size_of_type(*type), inner());
    default:
      return (text_in(*type).empty() ? "?" : text_in(*type)) +
             (is_passed_by_address(*type) ? " with a copy constructor or destructor" : "");
  }
}

std::optional<FormatId> floating_format(std::size_t bytes, const std::string& name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (bytes == 2) return has("bf16") ? FormatId::bfloat16 : FormatId::binary16;
  if (bytes == 4) return FormatId::binary32;
  if (bytes == 8) return FormatId::binary64;
  if (bytes != 16) return std::nullopt;
  return has("128") ? FormatId::binary128 : long_double_format;
}

DeclaredType base_type(Dwarf_Die type) {
  const Dwarf_Word encoding = number_in(type, DW_AT_encoding);
  const bool complex = encoding == DW_ATE_complex_float;
  DeclaredType found{TypeKind::other, size_of_type(type) / (complex ? 2 : 1), {}, complex};
  if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
    found.kind = TypeKind::signed_integer;
  if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char) {
    found.kind = TypeKind::unsigned_integer;
  }
  const auto format = floating_format(found.bytes, text_in(type));
  if (format && (complex || encoding == DW_ATE_float)) {
    found.kind = TypeKind::floating;
    found.format = *format;
    found.is_format_open = format == FormatId::x87 && text_in(type) == "complex";
  }
  return found;
}

std::vector<DeclaredType> parts_of_type(Die type, int depth);

DeclaredType single_type(Die type, int depth = 0) {
  const std::vector<DeclaredType> parts = parts_of_type(type, depth);
  return parts.size() == 1 ? parts[0] : DeclaredType{TypeKind::other};
}

std::vector<DeclaredType> members_of_struct(Dwarf_Die type, int depth) {
  std::vector<DeclaredType> parts;
  for (Dwarf_Die member : children_of(type, {DW_TAG_member, DW_TAG_inheritance})) {
    if (dwarf_hasattr(&member, DW_AT_declaration) != 0) continue;
    const auto more = parts_of_type(reference_in(member, DW_AT_type), depth + 1);
    parts.insert(parts.end(), more.begin(), more.end());
  }
  const auto is_half = [&](const DeclaredType& part) {
    return part.kind == TypeKind::floating && !part.complex && !part.pointer &&
           part.vector_bytes == 0 && (part.bytes == 4 || part.bytes == 8) &&
           2 * part.bytes == size_of_type(type);
  };
  if (parts.size() == 2 && std::ranges::all_of(parts, is_half))
    return {{TypeKind::pair, parts[0].bytes, parts[0].format}};
  const bool is_span = parts.size() == 2 && parts[0].pointer && !parts[1].pointer &&
                       parts[1].is_integer() && parts[1].vector_bytes == 0;
  // Such a number comes back in memory when it is in a struct.
  const bool is_moved = parts.size() == 1 && parts[0].complex && parts[0].format == FormatId::x87;
  if ((parts.size() > 1 && !is_span) || is_moved) return {{TypeKind::other}};
  return parts;
}

/// What travels: nothing for an empty struct, and two for a span.
std::vector<DeclaredType> parts_of_type(Die type, int depth) {
  if (!type) return {{TypeKind::nothing}};
  if (depth > deepest_type) return {{TypeKind::other}};
  const auto inner = [&] { return single_type(reference_in(*type, DW_AT_type), depth + 1); };
  const int tag = dwarf_tag(&*type);
  if (tag == DW_TAG_base_type) return {base_type(*type)};
  if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) {
    // Only one member of a larger struct is worth following; the rest could lead far.
    if (size_of_type(*type) > 64 || dwarf_hasattr(&*type, DW_AT_declaration) != 0 ||
        is_passed_by_address(*type))
      return {{TypeKind::other}};
    return members_of_struct(*type, depth + 3);
  }
  if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
    DeclaredType target = inner();
    if (std::exchange(target.pointer, true)) target.kind = TypeKind::other;
    return {target};
  }
  if (tag == DW_TAG_array_type && dwarf_hasattr(&*type, DW_AT_GNU_vector) != 0) {
    DeclaredType element = inner();
    element.vector_bytes = size_of_type(*type);
    return {element};
  }
  if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
      tag != DW_TAG_restrict_type) {
    return {{TypeKind::other}};
  }
  std::vector<DeclaredType> parts = parts_of_type(reference_in(*type, DW_AT_type), depth + 1);
  for (DeclaredType& part : parts) {
    if (tag == DW_TAG_const_type && !part.pointer) part.constant = true;
    // `--signature` gives this name to a compiler that lacks the type.
    if (text_in(*type) == "__bf16") part.format = FormatId::bfloat16;
  }
  return parts;
}

/// Of a function or a function type.
Prototype prototype_of(Dwarf_Die function) {
  const Die returned = reference_in(function, DW_AT_type);
  Prototype prototype{single_type(returned), {}, {}};
  std::vector<std::string> spellings;
  for (Dwarf_Die parameter :
       children_of(function, {DW_TAG_formal_parameter, DW_TAG_unspecified_parameters})) {
    const Die type = reference_in(parameter, DW_AT_type);
    spellings.push_back(type ? spelling(type) : "...");
    for (const DeclaredType& part : parts_of_type(type, 0)) prototype.parameters.push_back(part);
  }
  prototype.text = fmt::format("{}({})", spelling(returned), fmt::join(spellings, ", "));
  return prototype;
}

bool passes_as_c_does(Dwarf_Die* unit) {
  constexpr std::array c{DW_LANG_C89, DW_LANG_C, DW_LANG_C99, DW_LANG_C11};
  constexpr std::array cpp{DW_LANG_C_plus_plus, DW_LANG_C_plus_plus_03, DW_LANG_C_plus_plus_11,
                           DW_LANG_C_plus_plus_14};
  const int language = dwarf_srclang(unit);
  // The numbers from 0x2a on are those of C++17, C++20 and C17, which older headers lack.
  return std::ranges::count(c, language) + std::ranges::count(cpp, language) > 0 ||
         language == DW_LANG_Rust || (language >= 0x2a && language <= 0x2c);
}

Die function_at(Dwarf_Die scope, Dwarf_Addr address) {
  for (Dwarf_Die child : children_of(scope, {DW_TAG_subprogram, DW_TAG_namespace})) {
    if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_haspc(&child, address) > 0) return child;
    if (dwarf_tag(&child) != DW_TAG_namespace) continue;
    if (const Die found = function_at(child, address)) return found;
  }
  return {};
}

std::optional<std::uint64_t> offset_of_symbol(Dwfl_Module* module, const std::string& symbol) {
  for (int i = dwfl_module_getsymtab(module); i-- > 0;) {
    GElf_Sym entry;
    const char* name = dwfl_module_getsym(module, i, &entry, nullptr);
    if (name != nullptr && name == symbol && GELF_ST_TYPE(entry.st_info) == STT_FUNC) {
      return entry.st_value;
    }
  }
  return std::nullopt;
}

/// With -gsplit-dwarf, a unit only points to the real one in another file.
Dwarf_Die whole_unit(Dwarf_Die unit) {
  std::uint8_t kind = 0;
  Dwarf_Die split{};
  dwarf_cu_info(unit.cu, nullptr, &kind, nullptr, &split, nullptr, nullptr, nullptr);
  return kind == DW_UT_skeleton && split.addr != nullptr ? split : unit;
}

/// The check that a debug link holds.
GElf_Word crc32_of(const std::string& bytes) {
  GElf_Word crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
  }
  return ~crc;
}

/// By the build id, or else by the debug link. libdw's own finder for both would load a client for
/// downloads, and some thirty libraries with it, beside the subject.
int find_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                    const char* file, const char* link, GElf_Word crc, char** found) {
  const int opened = dwfl_build_id_find_debuginfo(module, data, name, base, file, link, crc, found);
  if (opened >= 0 || file == nullptr || link == nullptr) return opened;
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  for (const auto& place : {folder, folder / ".debug", "/usr/lib/debug" / folder.relative_path()}) {
    const std::filesystem::path path = place / link;
    std::error_code absent;
    if (path == file || !is_regular_file(path, absent)) continue;
    if (build_id_of(path) != build_id_of(file) && crc32_of(content_of(path)) != crc) continue;
    *found = strdup(path.c_str());
    return open(path.c_str(), O_RDONLY | O_CLOEXEC);
  }
  return -1;
}

}  // namespace

DebugInfo::DebugInfo(const std::string& path) {
  static const Dwfl_Callbacks callbacks{nullptr, find_debug_file, nullptr, nullptr};
  session_.reset(dwfl_begin(&callbacks), dwfl_end);
  module_ = dwfl_report_elf(session_.get(), "", path.c_str(), -1, 0, true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
}

std::optional<Prototype> DebugInfo::function(const std::string& symbol,
                                             std::optional<std::uint64_t> offset) const {
  if (module_ != nullptr && !offset) offset = offset_of_symbol(module_, symbol);
  if (module_ == nullptr || !offset) return std::nullopt;
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
    if (dwarf_haspc(unit, *offset - bias) <= 0) continue;
    Dwarf_Die whole = whole_unit(*unit);
    const Die found = passes_as_c_does(&whole) ? function_at(whole, *offset - bias) : Die();
    if (!found) continue;
    Prototype prototype =
        prototype_of(reference_in(*found, DW_AT_abstract_origin).value_or(*found));
    // With -g1, every function looks like this.
    if (prototype.text == "void()") return std::nullopt;
    // A name such as __exp_fma is still that of exp.
    const std::string names = text_in(*found) + ' ' + text_in(*found, DW_AT_linkage_name);
    prototype.of_alias = names.find(symbol) == std::string::npos;
    return prototype;
  }
  return std::nullopt;
}

std::optional<Prototype> DebugInfo::pointee(const std::string& variable) const {
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
    for (const Dwarf_Die& candidate : children_of(*unit, {DW_TAG_variable})) {
      if (text_in(candidate) != variable) continue;
      Die type = candidate;
      for (int depth = 0; type && depth < deepest_type; ++depth) {
        if (dwarf_tag(&*type) == DW_TAG_subroutine_type) return prototype_of(*type);
        type = reference_in(*type, DW_AT_type);
      }
    }
  }
  return std::nullopt;
}

std::pair<std::string, std::uint64_t> DebugInfo::line_at(std::uint64_t offset) const {
  // Clang writes no index of addresses, which libdw's own search needs.
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
    if (dwarf_haspc(unit, offset - bias) <= 0) continue;
    Dwarf_Line* const entry = dwarf_getsrc_die(unit, offset - bias);
    const char* const file = dwarf_linesrc(entry, nullptr, nullptr);
    int line = 0;
    if (file != nullptr && dwarf_lineno(entry, &line) == 0) return {file, line};
  }
  return {};
}

bool has_same_code(const std::string& path, const std::string& other) {
  const auto code_of = [](const std::string& file) {
    const ElfFile elf(file);
    std::map<GElf_Addr, std::string> code;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
      GElf_Shdr header;
      const Elf_Data* const data = elf_rawdata(section, nullptr);
      if (gelf_getshdr(section, &header) != nullptr && (header.sh_flags & SHF_EXECINSTR) != 0 &&
          data != nullptr && data->d_buf != nullptr)
        code[header.sh_addr].assign(static_cast<const char*>(data->d_buf), data->d_size);
    }
    return code;
  };
  return code_of(path) == code_of(other);
}

std::string build_id_of(const std::string& path) {
  const ElfFile elf(path);
  const void* bytes = nullptr;
  const ssize_t size = elf.get() != nullptr ? dwelf_elf_gnu_build_id(elf.get(), &bytes) : 0;
  if (size <= 0) return hash_of_file(path);
  return fmt::format("{:02x}",
                     fmt::join(std::span(static_cast<const unsigned char*>(bytes), size), ""));
}

}  // namespace fpmath::inline subject
