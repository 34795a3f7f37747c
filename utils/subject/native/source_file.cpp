#include "fpmath/utils/subject/native/source_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>

#include "fpmath/utils/subject/library.h"
#include "fpmath/utils/subject/native/builds.h"
#include "fpmath/utils/subject/native/cpp_symbols.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

std::vector<std::string> command_for(const SourceFile& source,
                                     std::initializer_list<std::vector<std::string>> parts) {
  return source.compiler.empty() ? compiler_command(source.cpp, parts)
                                 : compiler_command(source.compiler, parts);
}

std::string compile_with(const SourceFile& source, const std::vector<std::string>& more) {
  const std::string key =
      fmt::format("{} {} {}", source.command_text(), source.path, fmt::join(more, " "));
  return built_file(key, [&](const TemporaryDirectory& folder, const std::string& output) {
    std::vector<std::string> inputs{source.path};
    if (source.glue) {
      const std::string file = folder / (source.cpp ? "glue.cpp" : "glue.c");
      std::ofstream(file) << *source.glue << '\n';
      inputs = {"-include", source.path, file};
    }
    const std::vector<std::string> linking{"-shared", "-fPIC", "-Wl,-Bsymbolic,--build-id",
                                           "-lm",     "-o",    output};
    run_compiler(source.path, command_for(source, {{"-O2"}, inputs, source.flags, more, linking}));
  });
}

SourceFile unstripped(SourceFile source) {
  std::erase_if(source.flags,
                [](const std::string& flag) { return flag == "-s" || flag == "-Wl,-s"; });
  return source;
}

bool is_safe_in_glue(bool cpp, const std::string& symbol, const std::string& type) {
  return has_only_names_and(cpp ? ":<>, " : "", symbol) && has_only_names_and("(),*[] ", type);
}

constexpr std::string_view visible = "__attribute__((visibility(\"default\")))";

/// A caller passes wide vectors in registers only if it may use those.
std::string_view target_for(const std::string& type) {
  if (type.find("__m512") != std::string::npos) return "__attribute__((target(\"avx512f\"))) ";
  return type.find("__m256") != std::string::npos ? "__attribute__((target(\"avx\"))) " : "";
}

}  // namespace

bool is_c_or_cpp_file(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return extension == ".c" || extension == ".cpp" || extension == ".cc" || extension == ".cxx";
}

std::optional<SourceFile> SourceFile::pointing_at(const std::string& symbol,
                                                  const std::string& type) const {
  if (!is_safe_in_glue(cpp, symbol, type)) return {};
  SourceFile glued = *this;
  const std::string pointer = fmt::format("__typeof__({})*", type.empty() ? symbol : type);
  if (cpp) {
    glued.glue = fmt::format("extern \"C\" {} {} const {} = &{};", visible,
                             type.empty() ? "auto" : pointer, entry_variable, symbol);
  } else {
    // The declaration makes a definition of a function that is only inline.
    glued.glue = (type.empty() ? fmt::format("extern __typeof__({0}) {0}; ", symbol) : "") +
                 fmt::format("{} {} const {} = {};", visible, pointer, entry_variable, symbol);
  }
  glued.flags.emplace_back("-w");
  return glued;
}

std::optional<SourceFile> SourceFile::naming(const std::string& symbol,
                                             const std::string& type) const {
  if (!cpp || !is_safe_in_glue(cpp, symbol, type)) return {};
  SourceFile glued = *this;
  glued.glue =
      fmt::format("using fpmath_type = decltype(static_cast<__typeof__({})*>(&{}));", type, symbol);
  glued.flags.emplace_back("-w");
  return glued;
}

std::optional<SourceFile> SourceFile::calling(const std::string& symbol,
                                              const std::string& type) const {
  const std::size_t open = type.find('(');
  if (!is_safe_in_glue(cpp, symbol, type) || open == std::string::npos) return {};
  const std::string returned = type.substr(0, open);
  std::vector<std::string> parameters = split_words(type.substr(open), "(,)");
  std::vector<std::string> arguments;
  for (std::string& parameter : parameters) {
    arguments.push_back(fmt::format("fpmath_{}", arguments.size()));
    parameter += ' ' + arguments.back();
  }
  std::string body = fmt::format("{}({});", symbol, fmt::join(arguments, ", "));
  if (returned != "void") {
    // The size of the array is negative if the result would be converted.
    body = fmt::format(
        "{} fpmath_result = {} (void)sizeof(char[{}(__typeof__(fpmath_result), {}) ? 1 : -1]); "
        "return fpmath_result;",
        cpp ? "auto" : "__auto_type", body, cpp ? "__is_same" : "__builtin_types_compatible_p",
        returned);
  }
  SourceFile glued = *this;
  glued.glue = fmt::format(
      "{}static {} fpmath_call({}) {{ {} }} {}{} __typeof__(fpmath_call)* const {} = fpmath_call;",
      target_for(type), returned, fmt::join(parameters, ","), body, cpp ? "extern \"C\" " : "",
      visible, entry_variable);
  // The compiler must not put its own sqrtf in the place of the file's.
  glued.flags.insert(glued.flags.end(), {"-w", "-fno-builtin-" + unqualified(symbol)});
  return glued;
}

std::string SourceFile::compile() const { return compile_with(*this, {}); }

std::string SourceFile::compile_for_types() const {
  // Without optimisation it is quick, and no function is merged with another; but not all code
  // compiles so.
  for (const char* level : {"-O0", "-O1"}) {
    try {
      return compile_with(unstripped(*this), {level, "-g", "-gno-split-dwarf", "-fno-lto", "-w"});
    } catch (const Error&) {
      continue;
    }
  }
  return "";
}

std::string SourceFile::compile_for_lines() const {
  try {
    std::string built = compile_with(unstripped(*this), {"-g1", "-gno-split-dwarf", "-w"});
    return has_same_code(built, compile()) ? built : "";
  } catch (const Error&) {
    return "";
  }
}

std::string SourceFile::preprocessed(const std::string& option) const {
  const std::vector<std::string> command = command_for(
      *this,
      {{"-O2", "-x", cpp ? "c++" : "c", path, "-x", "none"}, flags, {"-fPIC", "-w", "-E", option}});
  const auto run = [&] {
    const ProcessResult result = run_process(command);
    if (!result.succeeded) throw Error("cannot preprocess '{}':\n{}", path, result.output);
    return result.output;
  };
  // Every worker needs the macros. The whole text is long, and seldom needed.
  return option == "-dM" ? found_once(joined_command(command), run) : run();
}

std::string SourceFile::compiler_text() const {
  return joined_command(command_for(*this, {{"-O2"}, flags}));
}

std::string SourceFile::command_text() const {
  if (!glue) return compiler_text() + ' ' + shell_quoted(path);
  return fmt::format("echo {} | {} -include {} -x {} -", shell_quoted(*glue), compiler_text(),
                     shell_quoted(path), cpp ? "c++" : "c");
}

Prototype parse_prototype(const std::string& text, const std::vector<std::string>& compiler) {
  std::string headers = "#include <stddef.h>\n#include <stdint.h>\n#include <sys/types.h>\n";
  if (text.find("__m") != std::string::npos) headers += "#include <immintrin.h>\n";
  headers += "#ifdef __ARM_NEON\n#include <arm_neon.h>\n#endif\n";
  if (text.find("__bf16") != std::string::npos) {
    headers +=
        "#if !defined __BFLT16_MAX__ && !defined __aarch64__\ntypedef _Float16 __bf16;\n#endif\n";
  }
  std::optional<Prototype> prototype;
  if (has_only_names_and("(),*[] ", text)) {
    const SourceFile source{"/dev/null",
                            false,
                            {},
                            fmt::format("{}__typeof__({})* {};", headers, text, entry_variable),
                            compiler};
    prototype = DebugInfo(source.compile_for_types()).pointee(std::string(entry_variable));
  }
  if (!prototype) {
    throw Error(
        "--signature '{}' is not a function type in C, such as 'void(const float* x, float* y, "
        "size_t n)'",
        excerpt(text));
  }
  return *prototype;
}

}  // namespace fpmath::inline subject
