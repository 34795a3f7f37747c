#include "fpmath/utils/subject/native/toolchain.h"

#include <gelf.h>

#include <map>
#include <sstream>

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/support/elf_file.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

/// For each function's symbol, whether it is indirect: the loader then chooses its code.
using FunctionSymbols = std::map<std::string, bool>;

FunctionSymbols functions_of_archive(const std::string& path) {
  const ProcessResult result = run_process({"nm", "--portability", "--defined-only", "-g", path});
  if (!result.succeeded) throw Error("'{}' is not a library", path);
  FunctionSymbols symbols;
  for (const std::string& line : split_words(result.output, "\n")) {
    std::string name;
    std::string type;
    std::istringstream(line) >> name >> type;
    if (type == "T" || type == "W" || type == "i")
      symbols[name.substr(0, name.find('@'))] = type == "i";
  }
  return symbols;
}

/// Without nm, so that a shared object needs no toolchain.
FunctionSymbols functions_of_shared_object(const std::string& path) {
  const ElfFile file(path);
  Elf* const elf = file.get();
  if (elf_kind(elf) != ELF_K_ELF) throw Error("'{}' is not a library", path);
  const auto header_of = [](Elf_Scn* section) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    return header;
  };
  FunctionSymbols symbols;
  for (Elf_Scn* table = nullptr; (table = elf_nextscn(elf, table)) != nullptr;) {
    const GElf_Shdr header = header_of(table);
    if (header.sh_type != SHT_DYNSYM) continue;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(elf_getdata(table, nullptr), i, &symbol) != nullptr; ++i) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      const bool is_code =
          (header_of(elf_getscn(elf, symbol.st_shndx)).sh_flags & SHF_EXECINSTR) != 0;
      if (name != nullptr && is_code && GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
        symbols[name] = GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC;
    }
  }
  return symbols;
}

FunctionSymbols function_symbols(const std::string& path, bool shared) {
  return shared ? functions_of_shared_object(path) : functions_of_archive(path);
}

}  // namespace

std::vector<std::string> compiler_command(bool cpp,
                                          std::initializer_list<std::vector<std::string>> parts) {
  return compiler_command(command_in(cpp ? "CXX" : "CC", cpp ? "c++" : "cc"), parts);
}

std::vector<std::string> compiler_command(std::vector<std::string> command,
                                          std::initializer_list<std::vector<std::string>> parts) {
  for (const auto& words : parts) command.insert(command.end(), words.begin(), words.end());
  return command;
}

void run_compiler(const std::string& path, std::vector<std::string> command) {
  ProcessResult result = run_process(std::move(command));
  result.output.erase(result.output.find_last_not_of('\n') + 1);
  if (!result.succeeded) throw Error("cannot build '{}':\n{}", path, result.output);
}

std::vector<std::string> defined_functions(const std::string& path, bool shared) {
  std::vector<std::string> names;
  for (const auto& [name, is_indirect] : function_symbols(path, shared)) {
    // Only C identifiers, which may go into generated source.
    if (has_only_names_and("", name)) names.push_back(name);
  }
  return names;
}

std::vector<std::string> versioned_functions(const std::string& path, bool shared) {
  const FunctionSymbols symbols = function_symbols(path, shared);
  std::vector<std::string> names;
  for (const auto& [name, is_indirect] : symbols) {
    const std::vector<std::string> parts = split_words(name, ".");
    // Link-time optimisation gives such names to static functions.
    if (parts.size() < 2 || parts[1] == "lto_priv" || parts[1] == "llvm") continue;
    const auto plain = symbols.find(parts[0]);
    if (plain != symbols.end() && !plain->second) names.push_back(parts[0]);
  }
  return names;
}

}  // namespace fpmath::inline subject
