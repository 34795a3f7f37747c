#include "fpmath/utils/subject/cross/target.h"

#include <elfutils/libdwelf.h>
#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "fpmath/utils/support/elf_file.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

constexpr DataModel model_of_64_bits{FormatId::binary128, false};
constexpr DataModel model_of_arm{FormatId::binary64, true};

constexpr std::array<CrossTarget, 4> cross_targets{{
    {"aarch64", "AArch64", "aarch64-linux-gnu", "arm64", "qemu-aarch64", CrossTarget::Unit::aarch64,
     model_of_64_bits},
    {"arm", "32-bit Arm", "arm-linux-gnueabihf", "armhf", "qemu-arm", CrossTarget::Unit::arm,
     model_of_arm},
    {"armel", "32-bit Arm with soft float", "arm-linux-gnueabi", "armel", "qemu-arm",
     CrossTarget::Unit::arm, model_of_arm},
    {"riscv64", "RISC-V 64", "riscv64-linux-gnu", "riscv64", "qemu-riscv64",
     CrossTarget::Unit::riscv, model_of_64_bits},
}};

#if defined(__x86_64__)
constexpr unsigned host_machine = EM_X86_64;
#else
constexpr unsigned host_machine = EM_AARCH64;
#endif

/// That of an ELF file, or of the first such member of an archive.
std::optional<GElf_Ehdr> elf_header_of(const std::string& path) {
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return {};
  const ElfFile file(path);
  GElf_Ehdr header;
  if (elf_kind(file.get()) != ELF_K_AR)
    return gelf_getehdr(file.get(), &header) != nullptr ? std::optional(header) : std::nullopt;
  for (Elf_Cmd next = ELF_C_READ_MMAP; next != ELF_C_NULL;) {
    const std::unique_ptr<Elf, int (*)(Elf*)> member(elf_begin(-1, next, file.get()), elf_end);
    if (gelf_getehdr(member.get(), &header) != nullptr) return header;
    next = elf_next(member.get());
  }
  return {};
}

/// Only the linker puts that into the header; an object file has it among its attributes.
bool passes_in_vfp_registers(const std::string& path, const GElf_Ehdr& header) {
  if (header.e_type != ET_REL) return (header.e_flags & EF_ARM_ABI_FLOAT_HARD) != 0;
  const ProcessResult attributes = run_process({"readelf", "--arch-specific", path});
  return attributes.output.find("Tag_ABI_VFP_args: VFP registers") != std::string::npos;
}

bool is_on_path(const std::string& program) {
  const char* folders = std::getenv("PATH");
  return std::ranges::any_of(
      split_words(folders != nullptr ? folders : "", ":"), [&](const std::string& folder) {
        std::error_code absent;
        return is_regular_file(std::filesystem::path(folder) / program, absent);
      });
}

bool builds_for(std::vector<std::string> compiler, std::string_view triplet) {
  compiler.emplace_back("-dumpmachine");
  const std::string said = run_process(compiler).output;
  const std::string machine = said.substr(0, said.find('\n'));
  return machine.starts_with(triplet.substr(0, triplet.find('-'))) &&
         machine.ends_with("hf") == triplet.ends_with("hf");
}

}  // namespace

std::string CrossTarget::root() const { return fmt::format("/usr/{}", triplet); }

std::vector<std::string> CrossTarget::compiler(bool cpp) const {
  // Many a build sets CC to the host's compiler.
  std::vector<std::string> given = command_in(cpp ? "CXX" : "CC", "");
  if (!given.front().empty() && builds_for(given, triplet)) return given;
  const char* const driver = cpp ? "g++" : "gcc";
  const std::string debians = fmt::format("{}-{}", triplet, driver);
  if (!is_on_path(debians) || !std::filesystem::exists(root() + "/include/errno.h")) {
    throw Error("there is no compiler for {}: install {}-{} and libc6-dev-{}-cross, or set {}",
                title, driver, triplet, debian, cpp ? "CXX" : "CC");
  }
  return {debians};
}

std::vector<std::string> CrossTarget::runner() const {
  std::vector<std::string> given = command_in("FPMATH_WORKER_PREFIX", "");
  if (!given.front().empty()) return given;
  if (!is_on_path(std::string(qemu))) {
    throw Error("there is no {} to run {} code: install qemu-user, or set FPMATH_WORKER_PREFIX",
                qemu, title);
  }
  const char* const own_root = std::getenv("QEMU_LD_PREFIX");
  std::vector<std::string> command{std::string(qemu), "-L", own_root ? own_root : root()};
  // As an option, it shows in reports and reproducers.
  if (const char* cpu = std::getenv("QEMU_CPU")) command.insert(command.end(), {"-cpu", cpu});
  return command;
}

std::string CrossTarget::runner_root() const {
  const std::vector<std::string> words = runner();
  const auto option = std::ranges::find(words, "-L");
  if (words.end() - option >= 2) return option[1];
  const char* const own_root = std::getenv("QEMU_LD_PREFIX");
  return own_root != nullptr ? own_root : root();
}

std::string CrossTarget::system_libm() const {
  const std::string top = runner_root();
  for (const char* folder : {"lib", "lib64", "usr/lib", "usr/lib64"}) {
    for (const std::string_view below : {triplet, std::string_view(".")}) {
      std::string path = fmt::format("{}/{}/{}/libm.so.6", top, folder, below);
      if (target_of_file(path) == this) return path;
    }
  }
  if (top != root()) throw Error("there is no libm.so.6 for {} under '{}'", title, top);
  throw Error("glibc for {} is not installed: install libc6-{}-cross", title, debian);
}

const CrossTarget* find_target(const std::string& name) {
  const std::string wanted = lower_case(name);
  std::vector<std::string> names{"host"};
  if (wanted.empty() || wanted == names[0]) return nullptr;
  for (const CrossTarget& target : cross_targets) {
    if (wanted != names.emplace_back(target.name) && wanted != target.debian) continue;
    return target.name == FPMATH_PROCESSOR ? nullptr : &target;
  }
  throw unknown_name("target", name, names);
}

bool is_foreign_file(const std::string& path) {
  const std::optional<GElf_Ehdr> header = elf_header_of(path);
  return header && header->e_machine != host_machine;
}

const CrossTarget* target_of_file(const std::string& path) {
  const std::optional<GElf_Ehdr> header = elf_header_of(path);
  if (!header || header->e_machine == host_machine) return nullptr;
  const bool is_wide = header->e_ident[EI_CLASS] == ELFCLASS64;
  const bool is_little = header->e_ident[EI_DATA] == ELFDATA2LSB;
  if (is_little && is_wide && header->e_machine == EM_AARCH64) return find_target("aarch64");
  const bool is_riscv = header->e_machine == EM_RISCV;
  const bool has_other_abi =
      is_riscv && (header->e_flags & EF_RISCV_FLOAT_ABI) != EF_RISCV_FLOAT_ABI_DOUBLE;
  if (is_little && is_wide && is_riscv && !has_other_abi) return find_target("riscv64");
  if (is_little && !is_wide && header->e_machine == EM_ARM)
    return find_target(passes_in_vfp_registers(path, *header) ? "arm" : "armel");
  const char* const known = dwelf_elf_e_machine_string(header->e_machine);
  throw Error(
      "'{}' is for {} ({}-bit, {}-endian{}), which fpmath cannot run; `fpmath server` writes a "
      "program to build there",
      path, known != nullptr ? known : fmt::format("ELF machine {}", header->e_machine),
      is_wide ? 64 : 32, is_little ? "little" : "big",
      has_other_abi ? ", not the double-float ABI" : "");
}

}  // namespace fpmath::inline subject
