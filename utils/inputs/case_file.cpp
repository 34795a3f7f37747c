#include "fpmath/utils/inputs/case_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <variant>

#include "fpmath/utils/inputs/case_line.h"
#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/inputs/named_constant.h"
#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/inputs/unknown_form.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/sort_unique.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

enum class Syntax { wc, libc_test, arm, glibc, numpy };

std::string file_name_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).filename().string());
}

Syntax syntax_of(const std::string& path) {
  const std::string name = file_name_of(path);
  if (name.starts_with("umath-validation-set-")) return Syntax::numpy;
  if (name.ends_with(".h")) return Syntax::libc_test;
  if (name.ends_with(".tst")) return Syntax::arm;
  return name.find("auto-libm-test-") != std::string::npos ? Syntax::glibc : Syntax::wc;
}

/// Arm's raw encodings: 8 hex digits, or two such groups joined by a dot.
std::vector<Encoding> arm_encoding(std::string text, FormatId format) {
  if (format == FormatId::binary64) {
    if (text.size() != 17 || text[8] != '.') return {};
    text.erase(8, 1);
  }
  std::uint64_t bits = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), bits, 16);
  const bool whole = parsed.ptr == text.data() + text.size() &&
                     4 * static_cast<int>(text.size()) == layout_of(format).width;
  return whole ? std::vector<Encoding>{bits} : std::vector<Encoding>{};
}

/// An argument of glibc's that the format lacks stands for both of its neighbours.
std::vector<Encoding> glibc_encodings(const std::string& text, FormatId format) {
  std::optional<Real> value = parse_real(text);
  if (!value) value = named_constant(text, format);
  if (!value) return {};
  const NumberLine line(format);
  const Encoding below = line.encoding(line.round(*value, Rounding::down));
  const Encoding above = line.encoding(line.round(*value, Rounding::up));
  return below == above ? std::vector{below} : std::vector{below, above};
}

/// Empty if `text` is no number.
std::vector<Encoding> encodings(Syntax syntax, const std::string& text, Type type) {
  const FormatId format = type.format();
  if (syntax == Syntax::arm) return arm_encoding(text, format);
  if (syntax == Syntax::glibc) return glibc_encodings(text, format);
  const auto number = parse_number(text, type);
  return number ? std::vector{*number} : std::vector<Encoding>{};
}

Encoding listed_argument(const std::string& text, Type type, Notation notation,
                         const InputFile& file) {
  try {
    return parse_argument(text, type, notation);
  } catch (const Error& error) {
    throw file.line_error("{}", error.what());
  }
}

/// Leaves only the arguments of a libc-test line, in C's order.
void drop_libc_test_results(const Operation& operation, std::vector<std::string>& fields) {
  std::size_t results = 0;
  for (const Type type : operation.signature.results()) results += type.is_integer() ? 1 : 2;
  // lgamma has one more, for the sign.
  if (operation.function->name == "lgamma" && fields.size() == 4) ++results;
  fields.resize(fields.size() - std::min(results, fields.size()));
  // The order of jn and yn comes second.
  if (operation.argument_type().is_integer()) std::ranges::reverse(fields);
}

void add_cases(Syntax syntax, Notation notation, CaseLine line, const Operation& operation,
               const InputFile& file, std::vector<Input>& inputs) {
  const std::size_t arity = operation.arity();
  if (syntax == Syntax::numpy) notation = Notation::encodings;
  if (syntax == Syntax::libc_test) drop_libc_test_results(operation, line.arguments);
  std::size_t given = line.arguments.size();
  // glibc's flags follow the arguments.
  while (syntax == Syntax::glibc && given > arity &&
         encodings(syntax, line.arguments[given - 1], operation.format).empty()) {
    --given;
  }
  std::array<std::vector<Encoding>, max_arguments> values{{{0}, {0}, {0}, {0}}};
  for (std::size_t i = 0; i < std::min(given, arity); ++i) {
    const Type type = operation.argument_type(i);
    values[i] = syntax == Syntax::wc || syntax == Syntax::numpy
                    ? std::vector{listed_argument(line.arguments[i], type, notation, file)}
                    : encodings(type.is_integer() ? Syntax::wc : syntax, line.arguments[i], type);
    if (values[i].empty()) {
      throw file.line_error("'{}' is not a {} number", excerpt(line.arguments[i]), type.name());
    }
  }
  if (given != arity) {
    throw file.line_error("{} takes {} argument{}, not {}", operation.name(), arity,
                          arity == 1 ? "" : "s", given);
  }
  for (const Encoding x : values[0]) {
    for (const Encoding y : values[1]) {
      for (const Encoding z : values[2]) {
        for (const Encoding w : values[3]) inputs.push_back({x, y, z, w});
      }
    }
  }
  if (inputs.size() > max_cases) {
    throw file.line_error("more than {} inputs", with_commas(max_cases));
  }
}

/// The lines of a file in any of the formats.
class CaseLines {
 public:
  CaseLines(InputFile source, Syntax syntax, const TableOptions& options)
      : syntax_(syntax), file_name_(file_name_of(source.name())), source_(std::move(source)) {
    auto& file = std::get<InputFile>(source_);
    if (syntax == Syntax::numpy) {
      source_ = TableFile(std::move(file), {.columns = {"dtype", "input"}});
    } else if (syntax == Syntax::wc && (options != TableOptions{} || starts_with_name(file))) {
      source_ = TableFile(std::move(file), options);
    }
  }

  [[nodiscard]] const InputFile& file() const {
    const auto* table = std::get_if<TableFile>(&source_);
    return table != nullptr ? table->file() : std::get<InputFile>(source_);
  }

  void require_columns(const Operation& operation) const {
    const auto* table = std::get_if<TableFile>(&source_);
    if (table == nullptr || syntax_ == Syntax::numpy || table->width() == 0 ||
        std::ssize(table->chosen()) == operation.arity())
      return;
    throw Error("{}: give --column once for each argument of {}; the columns are {}", file().name(),
                operation.name(), table->column_list());
  }

  [[nodiscard]] std::optional<CaseLine> next() {
    if (auto* table = std::get_if<TableFile>(&source_)) {
      return syntax_ == Syntax::numpy ? next_numpy_line(*table, file_name_)
                                      : next_table_line(*table);
    }
    auto& file = std::get<InputFile>(source_);
    if (syntax_ == Syntax::libc_test) return libc_test_.next(file);
    if (syntax_ == Syntax::arm) return arm_.next(file);
    return syntax_ == Syntax::glibc ? next_glibc_line(file) : next_wc_line(file);
  }

 private:
  Syntax syntax_;
  std::string file_name_;
  std::variant<InputFile, TableFile> source_;
  LibcTestLines libc_test_;
  ArmLines arm_;
};

/// Whether each argument of a line may be an encoding. In the narrow formats, most short numbers
/// may.
bool may_be_encodings(const CaseLine& line, const Operation& operation) {
  return layout_of(operation.format).width >= 32 &&
         std::ranges::all_of(line.arguments, [&](const std::string& text) {
           return may_be_encoding(text, operation.format);
         });
}

CaseFile read_case_lines(CaseLines lines, Syntax syntax, std::span<const Operation> operations,
                         Notation notation) {
  const InputFile& file = lines.file();
  for (const Operation& operation : operations) lines.require_columns(operation);
  std::vector<std::string> names;
  for (const Operation& operation : operations) {
    const Function& function = *operation.function;
    names.push_back(syntax == Syntax::glibc
                        ? function.name.substr(0, function.name.size() - function.ending.size())
                        : operation.name());
  }

  CaseFile cases{std::vector<std::vector<Input>>(operations.size())};
  // Among other numbers 40000000 is one too, but a list of nothing else is in doubt.
  std::vector<bool> in_doubt(operations.size(),
                             syntax == Syntax::wc && notation == Notation::numbers);
  while (const std::optional<CaseLine> line = lines.next()) {
    if (syntax == Syntax::wc && cases.first_line.empty()) {
      cases.first_line = fmt::format("{}:{}", file.name(), file.line_number());
    }
    bool used = false;
    for (std::size_t i = 0; i < operations.size(); ++i) {
      if (!line->function.empty() && line->function != names[i]) continue;
      add_cases(syntax, notation, *line, operations[i], file, cases.inputs[i]);
      in_doubt[i] = in_doubt[i] && may_be_encodings(*line, operations[i]);
      used = true;
    }
    if (!used) ++cases.other_lines;
  }
  if (!cases.first_line.empty() && std::ranges::count(in_doubt, true) > 0) {
    throw Error(
        "{}: every line may hold encodings: give --encodings if so, or write a number with a point",
        cases.first_line);
  }
  return cases;
}

}  // namespace

CaseFile read_case_file(const std::string& path, std::span<const Operation> operations,
                        Notation notation, const TableOptions& table_options) {
  const Syntax syntax = syntax_of(path);
  InputFile file(path);
  const auto unknown = syntax == Syntax::wc ? unknown_form(file, table_options) : std::nullopt;
  try {
    return read_case_lines({std::move(file), syntax, table_options}, syntax, operations, notation);
  } catch (const Error&) {
    if (unknown) throw Error(*unknown);
    throw;
  }
}

void add_mirror_images(const Operation& operation, std::vector<Input>& inputs) {
  const auto double_up = [&](const auto& change) {
    if (2 * inputs.size() > max_cases) {
      throw Error("with their mirror images there are more than {} inputs", with_commas(max_cases));
    }
    const std::size_t count = inputs.size();
    inputs.reserve(2 * count);
    for (std::size_t i = 0; i < count; ++i) change(inputs.emplace_back(inputs[i]));
    sort_unique(inputs);
  };
  for (int k = 0; k < operation.arity(); ++k) {
    const Type type = operation.argument_type(k);
    if (!type.is_integer())
      double_up([&](Input& x) { x[k] ^= layout_of(type.format()).sign_mask(); });
  }
  if (operation.arity() > 1 && operation.argument_type(0) == operation.argument_type(1)) {
    double_up([](Input& x) { std::swap(x[0], x[1]); });
  }
}

std::string wc_line(const Operation& operation, const Input& input) {
  return fmt::format("{}", fmt::join(operation.arguments(input), ","));
}

}  // namespace fpmath::inline inputs
