#include "fpmath/utils/subject/native/reproducer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {
namespace {

constexpr std::array<std::string_view, max_arguments> variable_names{"x", "y", "z", "w"};

std::string mode_statements(Mode mode) {
  constexpr std::array<std::string_view, 4> macros{"", "FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO"};
  std::string text;
  if (mode.rounding != Rounding::nearest) {
    text += fmt::format("  fesetround({});\n", macros[static_cast<std::size_t>(mode.rounding)]);
  }
  if (mode.denormals == Denormals::ieee) return text;
#if defined(__x86_64__)
  const int bits =
      (flushes_results(mode.denormals) ? 0x8000 : 0) | (flushes_inputs(mode.denormals) ? 0x40 : 0);
  return text + fmt::format("  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | {:#x});  // {}\n",
                            bits, name(mode.denormals));
#else
  return text +
         "  __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);  // ftz-daz\n";
#endif
}

std::string build_command(const SubjectInfo& info, const Linkage& linkage) {
  const Convention& convention = linkage.convention;
  if (info.symbol.starts_with("fpmath::")) {
    return "c++ -std=c++20 repeat.cpp $(pkg-config --cflags --libs fpmath)";
  }
  const char* flags = convention.vector_bytes <= 16 || convention.vectors_in_memory ? ""
                      : convention.vector_bytes == 32                               ? " -mavx"
                                                                                    : " -mavx512f";
  std::string file = shell_quoted(info.file);
  std::string command;
  if (!linkage.build.empty()) {
    command = linkage.build + " -shared -fPIC -Wl,-Bsymbolic -lm -o subject.so && ";
    file = "./subject.so";
  }
  if (is_archive(info.file)) {
    // Another libc's archive must supply this function, which the system's may have too, and no
    // more.
    command = fmt::format("cc -r -nostdlib -u {} {} -o subject.o && ", info.symbol, file);
    file = "subject.o";
  }
  return command + fmt::format("cc -O2 -fno-builtin{} repeat.c {} -lm", flags, file);
}

/// Writes the parts of a C program that depend on the signature.
class CallWriter {
 public:
  CallWriter(const Subject& subject, const Linkage& linkage, const Input& input)
      : operation_(subject.operation()), convention_(linkage.convention), model_(linkage.model) {
    // Of two results that do not come as C's do, only this one is read.
    const bool whole = convention_.results == Convention::Results::as_declared;
    const Signature signature =
        operation_.result_type().is_pair() ? signature_of_halves(operation_.signature, convention_)
        : whole                            ? operation_.signature
                : signature_of_part(operation_.signature, operation_.result_index());
    const bool returns = signature.returned() && convention_.arrays.empty();
    if (returns) add_results(*signature.returned(), "result");
    if (!whole) results_.emplace_back("result");
    for (const ArrayParameter& parameter : convention_.arrays) add_for_arrays(parameter, input);
    for (const Parameter& parameter : signature.parameters()) {
      if (convention_.arrays.empty()) add_parameter(convention_.passed(parameter), input);
    }

    const std::string symbol = linkage.pointer.empty() ? subject.info().symbol : linkage.pointer;
    const std::string declared =
        linkage.pointer.empty() ? symbol : "extern (*const " + symbol + ')';
    const std::string type = returns ? type_of(*signature.returned()) : "void";
    std::string returned = returns && is_vector() ? vector_of(*signature.returned()) : type;
    std::string member;
    if (convention_.results == Convention::Results::in_struct) {
      declaration += fmt::format("typedef struct {{ {} x, y; }} pair;\n", returned);
      returned = "pair";
      member = operation_.result_index() == 0 ? ".x" : ".y";
    }
    declaration += fmt::format("{} {}({});\n", returned, declared, fmt::join(types_, ", "));
    call = fmt::format("{}{}({}){}{}", returns ? "volatile " + type + " result = " : "", symbol,
                       fmt::join(passed_, ", "), member, returns && is_vector() ? "[0]" : "");
  }

  /// Statements that print the operation's result and `correct`.
  [[nodiscard]] std::string printing(Encoding correct) const {
    const Type type = operation_.result_type();
    const std::string& result = results_[operation_.result_index()];
    const std::string end = fmt::format(
        ", correct is {}\\n\"", as_bits(type) ? fmt::format("{:#x}", correct) : type.text(correct));
    if (type.is_pair())
      return fmt::format("  printf(\"(%a, %a){}, {}, {});\n", end, results_[0], results_[1]);
    if (type == FormatId::binary128) {
      return fmt::format(
          "  int strfromf128(char*, size_t, const char*, _Float128);\n  char text[64];\n"
          "  strfromf128(text, sizeof text, \"%a\", {});\n  printf(\"%s{}, text);\n",
          result, end);
    }
    const auto [conversion, cast] = as_bits(type)        ? std::pair{"%#x", ""}
                                    : type.is_unsigned() ? std::pair{"%llu", "(unsigned long long)"}
                                    : type.is_integer()  ? std::pair{"%lld", "(long long)"}
                                    : type == FormatId::x87 ? std::pair{"%La", ""}
                                                            : std::pair{"%a", "(double)"};
    return fmt::format("  printf(\"{}{}, {}{});\n", conversion, end, cast, result);
  }

  std::string declaration;
  std::string definitions;
  std::string call;

 private:
  [[nodiscard]] bool is_vector() const { return convention_.vector_bytes != 0; }
  [[nodiscard]] bool as_bits(Type type) const {
    return convention_.passes_encoding(type) ||
           (type.width() == 16 && !type.is_integer() && !convention_.arrays.empty());
  }

  [[nodiscard]] std::string literal(Type type, Encoding encoding) const {
    return as_bits(type) ? fmt::format("{:#x}", encoding) : c_literal(type, encoding);
  }

  [[nodiscard]] std::string type_of(const Parameter& parameter) const {
    if (as_bits(parameter.type) && parameter.type.width() == 16) return "unsigned short";
    return model_.c_name(parameter.type) + (parameter.complex ? " _Complex" : "");
  }

  [[nodiscard]] std::size_t lanes() const {
    return convention_.vector_bytes / operation_.argument_type().bytes();
  }

  /// Gives `name`, having declared it once.
  std::string declare_vector(std::string name, const std::string& element, std::size_t bytes) {
    const std::string line =
        fmt::format("typedef {} {} __attribute__((vector_size({})));\n", element, name, bytes);
    if (declaration.find(line) == std::string::npos) declaration += line;
    return name;
  }

  std::string vector_of(const Parameter& parameter) {
    return declare_vector(parameter.type.is_integer() ? "integers" : "vector", type_of(parameter),
                          lanes() * parameter.type.bytes());
  }

  /// Where a pointer goes with each lane, all point to the first.
  void add_vector_result(const Parameter& parameter, const std::string& variable) {
    definitions +=
        fmt::format("  _Alignas(64) {} {}[{}];\n", type_of(parameter), variable, lanes());
    results_.push_back(variable + "[0]");
    const std::size_t bytes = convention_.pointer_vector_bytes;
    if (bytes == 0) {
      types_.push_back(type_of(parameter) + '*');
      return passed_.push_back(variable);
    }
    const std::size_t count = lanes() * sizeof(void*) / bytes;
    types_.insert(types_.end(), count, declare_vector("pointers", "long", bytes));
    passed_.insert(passed_.end(), count, fmt::format("(long){} - (pointers){{0}}", variable));
  }

  void add_results(const Parameter& parameter, const std::string& variable) {
    if (parameter.complex) results_.push_back("__real__ " + variable);
    results_.push_back(parameter.complex ? "__imag__ " + variable : variable);
  }

  void add_parameter(const Parameter& parameter, const Input& input) {
    using enum Parameter::Passing;
    const std::string type = type_of(parameter);
    if (parameter.passing == result_pointer) {
      const std::string variable = fmt::format("result{}", results_.size() + 1);
      if (is_vector()) return add_vector_result(parameter, variable);
      definitions += fmt::format("  {} {};\n", type, variable);
      add_results(parameter, variable);
      types_.push_back(type + '*');
      passed_.push_back('&' + variable);
      return;
    }
    const auto next_literal = [&] { return literal(parameter.type, input[column_++]); };
    const std::string variable(variable_names[column_]);
    std::string text = next_literal();
    if (parameter.complex) text = fmt::format("__builtin_complex({}, {})", text, next_literal());
    const bool pointer = parameter.passing == const_pointer;
    definitions +=
        fmt::format("  {}{} {} = {};\n", pointer ? "" : "volatile ", type, variable, text);
    types_.push_back(is_vector() ? vector_of(parameter) : pointer ? "const " + type + '*' : type);
    passed_.push_back(is_vector() ? fmt::format("{} - ({}){{0}}", variable, types_.back())
                                  : (pointer ? "&" : "") + variable);
  }

  /// Each array holds 64 copies of its number, and the first result is printed.
  void add_for_arrays(const ArrayParameter& parameter, const Input& input) {
    using enum ArrayParameter::Role;
    if (parameter.role != array) {
      types_.emplace_back(parameter.role == length_pointer ? "const long*" : "long");
      passed_.emplace_back(parameter.role == length_pointer ? "&(long){64}"
                           : parameter.role == stride       ? "1"
                                                            : "64");
      return;
    }
    const Signature& signature = operation_.signature;
    const bool is_read = parameter.argument >= 0;
    const Type type = is_read ? signature.arguments()[0] : signature.results()[parameter.result];
    const std::string variable = is_read ? std::string(variable_names[parameter.argument])
                                         : fmt::format("result{}", parameter.result + 1);
    definitions += fmt::format("  _Alignas(64) {} {}[64] = {{[0 ... 63] = {}}};\n", type_of({type}),
                               variable, literal(type, is_read ? input[parameter.argument] : 0));
    if (parameter.result >= 0) results_.push_back(variable + "[0]");
    types_.push_back(type_of({type}) + '*');
    passed_.push_back(variable);
  }

  const Operation& operation_;
  Convention convention_;
  DataModel model_;
  std::size_t column_ = 0;
  std::vector<std::string> types_;
  std::vector<std::string> passed_;
  std::vector<std::string> results_;
};

}  // namespace

std::string comment_line(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, '?');
  return "// " + text + '\n';
}

std::string c_literal(Type type, Encoding encoding) {
  // A decimal literal from 2^63 on must be unsigned, even after a minus sign.
  if (type.is_integer()) {
    const Int128 value = type.integer_value(encoding);
    return type.text(encoding) + (std::max(value, -value) >> 63 != 0 ? "u" : "");
  }
  const std::string_view suffix = type.width() < 32 ? "f" : layout_of(type.format()).suffix;
  const Classes kind = type.class_of(encoding);
  if ((kind & (infinities | nans)) == 0) return type.text(encoding) + std::string(suffix);
  const char* word = kind == signaling_nans ? "nans" : kind == quiet_nans ? "nan" : "inf";
  std::string tag = (kind & nans) != 0 ? "\"\"" : "";
  // A narrower number is converted from a float, and so keeps the float's leading bits.
  if (const std::optional<Encoding> payload = type.unusual_payload(encoding))
    tag = fmt::format("\"{:#x}\"", *payload << std::max(0, 24 - type.precision()));
  return fmt::format("{}__builtin_{}{}({})", encoding >> (type.width() - 1) != 0 ? "-" : "", word,
                     suffix, tag);
}

CallText call_text(const Subject& subject, const Linkage& linkage, const Repeat& repeat) {
  const CallWriter writer(subject, linkage, repeat.input);
  return {writer.declaration, writer.definitions, writer.call, writer.printing(repeat.correct)};
}

std::string cpu_reproducer(const Subject& subject, const Linkage& linkage, const Repeat& repeat) {
  const CallText text = call_text(subject, linkage, repeat);
  const bool own = subject.info().symbol.starts_with("fpmath::");
  return comment_line(build_command(subject.info(), linkage)) +
         fmt::format(
             "#include <fenv.h>\n#include <stdio.h>\n{}\nint main(void) {{\n{}  fenv_t saved;\n"
             "  fegetenv(&saved);\n{}  {};\n  fesetenv(&saved);\n{}}}\n",
             own ? "#include <fpmath/math/expf.h>\n" : '\n' + text.declaration, text.definitions,
             mode_statements(repeat.mode), text.call, text.printing);
}

}  // namespace fpmath::inline subject
