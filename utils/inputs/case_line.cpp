#include "fpmath/utils/inputs/case_line.h"

#include <algorithm>
#include <map>

#include "fpmath/math/fp/format.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

constexpr std::string_view blanks = " \t";

/// Whether two commas, or a comma and the line's start, have nothing between them.
bool has_empty_field(std::string line) {
  std::erase_if(line, [](char c) { return blanks.find(c) != blanks.npos; });
  std::ranges::replace(line, ';', ',');
  return line.starts_with(',') || line.find(",,") != std::string::npos;
}

}  // namespace

std::optional<CaseLine> next_wc_line(InputFile& file) {
  while (const auto raw = file.next_line()) {
    std::string line = lower_case(without_comment(*raw));
    std::erase(line, '"');
    std::vector<std::string> words = split_words(line, " \t,;");
    if (words.empty()) continue;
    if (has_empty_field(line)) throw file.line_error("a number is missing before a separator");
    if (words.size() > 1 && (words.back() == "erange" || words.back() == "edom")) words.pop_back();
    return CaseLine{.arguments = std::move(words)};
  }
  return std::nullopt;
}

std::optional<CaseLine> next_table_line(TableFile& table) {
  if (!table.next_row()) return std::nullopt;
  CaseLine line;
  for (const std::size_t column : table.chosen()) line.arguments.push_back(table.number(column));
  return line;
}

std::optional<CaseLine> next_glibc_line(InputFile& file) {
  while (const auto raw = file.next_line()) {
    const std::vector<std::string> words = split_words(lower_case(without_comment(*raw)));
    // auto-libm-test-out repeats each line of -in, and then gives its results in lines with "=".
    if (words.empty() || words[0] == "=") continue;
    if (words.size() < 2 || std::isalpha(static_cast<unsigned char>(words[0][0])) == 0) {
      throw file.line_error("expected a function's name and its arguments");
    }
    return CaseLine{words[0], {words.begin() + 1, words.end()}};
  }
  return std::nullopt;
}

std::optional<CaseLine> next_numpy_line(TableFile& table, std::string_view file_name) {
  if (!table.next_row()) return std::nullopt;
  std::string function(file_name.substr(0, file_name.rfind('.')));
  function.erase(0, function.rfind('-') + 1);
  if (function.starts_with("arc")) function.erase(1, 2);
  const std::string type = lower_case(table.cells()[table.chosen()[0]]);
  static const std::map<std::string, FormatId> formats{{"np.float16", FormatId::binary16},
                                                       {"np.float32", FormatId::binary32},
                                                       {"np.float64", FormatId::binary64}};
  if (!formats.contains(type)) {
    throw table.file().line_error("expected np.float16, np.float32 or np.float64, not '{}'",
                                  excerpt(type));
  }
  const FormatLayout layout = layout_of(formats.at(type));
  // NumPy leaves out leading zeros. With the type beside it, no length is ambiguous.
  std::string bits = lower_case(table.cells()[table.chosen()[1]]);
  const std::size_t length = 2 + layout.width / 4;
  if (bits.starts_with("0x") && bits.size() > 2 && bits.size() < length) {
    bits.insert(2, length - bits.size(), '0');
  }
  return CaseLine{function + std::string(layout.suffix), {bits}};
}

std::string LibcTestLines::code_of(std::string_view line) {
  std::string code;
  while (!line.empty()) {
    if (line.starts_with(in_comment_ ? "*/" : "/*")) {
      in_comment_ = !in_comment_;
      line.remove_prefix(2);
      continue;
    }
    if (!in_comment_ && line.starts_with("//")) break;
    if (!in_comment_) code += line.front();
    line.remove_prefix(1);
  }
  return code;
}

void LibcTestLines::preprocess(const std::string& line, const InputFile& file) {
  const std::vector<std::string> words = split_words(line, " \t#");
  if (words.empty()) return;
  const std::string& directive = words[0];
  const std::string condition = words.size() == 2 ? words[1] : "";
  if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
    branches_.push_back({condition == "0", condition == "1"});
  } else if (directive == "else" || directive == "elif" || directive == "endif") {
    if (branches_.empty()) throw file.line_error("#{} without #if", directive);
    Branch& branch = branches_.back();
    branch = {branch.settled || condition == "0", branch.settled || condition == "1"};
    if (directive == "endif") branches_.pop_back();
  }
}

std::optional<CaseLine> LibcTestLines::next(InputFile& file) {
  while (const auto raw = file.next_line()) {
    const std::string line = lower_case(code_of(*raw));
    const std::vector<std::string> words = split_words(line, " \t,();");
    if (words.empty()) continue;
    if (words[0].starts_with('#')) {
      preprocess(line, file);
      continue;
    }
    if (std::ranges::any_of(branches_, &Branch::skipped)) continue;
    // T, the mode, the arguments, the results with their residues, and the flags.
    const std::size_t commas = std::ranges::count(line, ',');
    const bool has_mode = words.size() > 1 && (words[1] == "rn" || words[1] == "rz" ||
                                               words[1] == "ru" || words[1] == "rd");
    if (words[0] != "t" || !has_mode || commas < 3 || words.size() < commas + 2 ||
        has_empty_field(line) || std::ranges::count(line, '(') != 1 ||
        std::ranges::count(line, ')') != 1) {
      throw file.line_error("expected T(mode, x, result, residue, flags)");
    }
    return CaseLine{.arguments = {&words[2], &words[commas + 1]}};
  }
  if (in_comment_) throw file.line_error("the file ends inside a comment");
  if (!branches_.empty()) throw file.line_error("the file ends inside an #if");
  return std::nullopt;
}

std::optional<CaseLine> ArmLines::next(InputFile& file) {
  while (const auto raw = file.next_line()) {
    std::string line = lower_case(raw->substr(0, raw->find_first_of(";#!>")));
    const std::size_t start = line.find_first_not_of(blanks);
    if (start == std::string::npos) continue;
    if (line[start] == '+') {
      line[start] = ' ';
    } else {
      fields_.clear();
    }
    for (const std::string& word : split_words(line)) {
      const std::size_t equals = word.find('=');
      if (equals == std::string::npos) {
        throw file.line_error("expected NAME=VALUE, not '{}'", excerpt(word));
      }
      fields_[word.substr(0, equals)] = word.substr(equals + 1);
    }
    if (fields_["func"].empty()) throw file.line_error("func= is missing");
    CaseLine found{.function = fields_["func"]};
    for (const char* operand : {"op1", "op2", "op3"}) {
      if (!fields_.contains(operand)) break;
      found.arguments.push_back(fields_[operand]);
    }
    return found;
  }
  return std::nullopt;
}

}  // namespace fpmath::inline inputs
