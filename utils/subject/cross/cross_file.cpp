#include "fpmath/utils/subject/cross/cross_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/subject/native/builds.h"
#include "fpmath/utils/subject/native/definitions.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

/// DWARF does not give the format of a `long double`. On every target, one of 16 bytes is
/// binary128.
Prototype in_target_formats(Prototype prototype) {
  const auto settle = [](DeclaredType& type) {
    if (type.format == FormatId::x87) type.format = FormatId::binary128;
    type.is_format_open = false;
  };
  settle(prototype.returned);
  std::ranges::for_each(prototype.parameters, settle);
  return prototype;
}

}  // namespace

CrossFile::CrossFile(const std::string& path, const CrossTarget& target,
                     const std::vector<std::string>& flags)
    : target_(target),
      compiler_(target.compiler(false)),
      runner_(target.runner()),
      info_{.file = path, .target = fmt::format("{} under {}", target.title, emulator())} {
  const std::string extension = std::filesystem::path(path).extension();
  if (is_c_or_cpp_file(path)) {
    const bool cpp = extension != ".c";
    const SourceFile& source =
        source_.emplace(SourceFile{path, cpp, flags, {}, cpp ? target.compiler(true) : compiler_});
    shared_object_ = source.compile();
    if (target_of_file(shared_object_) != &target)
      throw Error("{} does not build for {}", source.compiler_text(), target.title);
    macros_.emplace(source);
    defined_in_source_ = defined_names(source.preprocessed());
    info_.version = info_.compiler = source.compiler_text();
  } else if (extension == ".o") {
    throw Error("'{}' is an object file; put it into an archive with `ar rc`", path);
  } else if (!is_archive(path)) {
    const std::string twin = target.runner_root() + path;
    if (std::error_code absent;
        std::filesystem::exists(twin, absent) && !std::filesystem::equivalent(twin, path, absent))
      throw Error("the emulator would load '{}' in place of '{}'; give a copy of it", twin, path);
    shared_object_ = path;
    if (const std::size_t at = path.rfind(".so."); at != std::string::npos)
      info_.version = path.substr(at + 4);
  }
  const bool is_shared = !shared_object_.empty();
  info_.build_id = is_shared ? build_id_of(shared_object_) : hash_of_members(path);
  exported_ = defined_functions(is_shared ? shared_object_ : path, is_shared);
  if (!source_) cpp_symbols_ = cpp_symbols(exported_);
}

std::string CrossFile::emulator() const {
  std::vector<std::string> words = runner_;
  words.front() = std::filesystem::path(words.front()).filename();
  // The folder of the target's libraries says nothing: their builds are among the dependencies.
  const auto root = std::ranges::find(words, "-L");
  if (words.end() - root >= 2) words.erase(root, root + 2);
  return joined_command(words);
}

bool CrossFile::hides(const std::string& name) {
  return macros_ && (macros_->has(name) || (defined_in_source_.contains(name) &&
                                            !std::ranges::binary_search(exported_, name)));
}

std::string CrossFile::vector_form(const std::string& name) const {
  const std::string ending = '_' + name;
  const auto found = std::ranges::find_if(exported_, [&](const std::string& symbol) {
    return symbol.starts_with("_ZGV") && symbol.find('_', 1) + ending.size() == symbol.size() &&
           symbol.ends_with(ending);
  });
  return found != exported_.end() ? *found : "";
}

std::optional<Prototype> CrossFile::type_of(const std::string& symbol,
                                            std::span<const std::string> server) {
  // The members of an archive are linked into the server, which is its command's last word.
  const std::string& file = server.back();
  if (!debug_info_ || debug_info_is_for_ != file)
    debug_info_.emplace(source_ ? source_->compile_for_types() : file);
  debug_info_is_for_ = file;
  std::optional<Prototype> prototype = debug_info_->function(symbol);
  if (!prototype) return {};
  if (source_) prototype->of_alias = false;
  return in_target_formats(*prototype);
}

Prototype CrossFile::parsed(const std::string& type) const {
  return in_target_formats(parse_prototype(type, compiler_));
}

std::vector<std::string> CrossFile::attribute_remover(const std::string& object) const {
  if (target_.unit != CrossTarget::Unit::arm) return {};
  const ProcessResult objcopy =
      run_process(compiler_command(compiler_, {{"-print-prog-name=objcopy"}}));
  return {objcopy.output.substr(0, objcopy.output.find('\n')), "--remove-section=.ARM.attributes",
          object};
}

std::vector<std::string> CrossFile::build_server(std::span<const ServedFunction> functions) const {
  const bool is_linked = shared_object_.empty();
  const std::string source =
      server_source(functions, target_.model, is_linked ? Binding::linked : Binding::loaded);
  const auto recipe = [&](const TemporaryDirectory& folder, const std::string& output) {
    std::ofstream(folder / "serve.c") << source;
    std::vector<std::string> libraries{"-ldl"};
    if (is_linked) {
      // Another C library's archive is to supply these functions and what they need, and no more.
      std::vector<std::string> wanted{"-r", "-nostdlib"};
      for (const ServedFunction& one : functions) wanted.push_back("-Wl,-u," + one.symbol);
      run_compiler(info_.file,
                   compiler_command(compiler_, {wanted, {info_.file, "-o", folder / "subject.o"}}));
      if (const auto step = attribute_remover(folder / "subject.o"); !step.empty())
        run_compiler(info_.file, step);
      libraries = {folder / "subject.o", "-static", "-Wl,--allow-multiple-definition", "-lm"};
    }
    const std::vector<std::string> options{"-O1", "-fno-builtin", "-fno-strict-aliasing", "-w"};
    run_compiler(
        info_.file,
        compiler_command(compiler_, {options, {folder / "serve.c"}, libraries, {"-o", output}}));
  };
  // A library is opened again for each symbol that is chosen, and to learn whether it sets errno.
  thread_local std::map<std::string, std::string> built;
  const std::string key = joined_command(compiler_) + source + (is_linked ? info_.build_id : "");
  std::string& program = built[key];
  if (program.empty()) program = built_file(key, recipe);
  std::vector<std::string> command = runner_;
  command.push_back(program);
  if (!is_linked) command.push_back(shared_object_);
  return command;
}

std::string CrossFile::repeat_command(const std::string& symbol) const {
  const std::string compiler = joined_command(compiler_);
  const std::string file = shell_quoted(info_.file);
  std::string first;
  std::string library = file;
  if (source_) {
    first = source_->command_text() + " -shared -fPIC -Wl,-Bsymbolic -lm -o subject.so && ";
    library = "./subject.so";
  } else if (shared_object_.empty()) {
    first = fmt::format("{} -r -nostdlib -u {} {} -o subject.o && ", compiler, symbol, file);
    if (const auto step = attribute_remover("subject.o"); !step.empty())
      first += joined_command(step) + " && ";
    library = "subject.o -static -Wl,--allow-multiple-definition";
  } else {
    // The program asks for the library by its soname, which may be that of another file too. So it
    // first asks for a stub whose soname is the path.
    first =
        fmt::format("{} -shared -x c /dev/null -Xlinker -soname={} -o stub.so && ", compiler, file);
    library = "-Wl,--no-as-needed stub.so " + file;
  }
  return fmt::format("{}{} -O2 -fno-builtin repeat.c {} -lm && {} ./a.out", first, compiler,
                     library, joined_command(runner_));
}

}  // namespace fpmath::inline subject
