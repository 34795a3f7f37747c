#include "fpmath/utils/trace/numbers.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <span>

#include "fpmath/utils/sums/number_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::trace {
namespace {

constexpr std::size_t max_numbers = std::size_t{1} << 28;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Reads a number at the start of `text` and removes it.
std::optional<double> take_number(std::string_view& text) {
  std::string word(text.substr(0, 1100).substr(0, text.substr(0, 1100).find_first_of(" \t\n,")));
  char* end = nullptr;
  double value = std::strtod(word.c_str(), &end);
  std::size_t length = end - word.c_str();
  if (length == 0 || (!std::isfinite(value) && is_in_word(*end))) return std::nullopt;
  // Fortran writes 1.5D-40, and leaves the letter out of 1.5-310.
  const std::string_view mantissa(word.data(), length);
  const std::string_view rest = std::string_view(word).substr(length);
  const bool plain = mantissa.find_first_not_of("+-.0123456789") == std::string_view::npos &&
                     mantissa.find('.') != std::string_view::npos;
  const std::size_t letter = rest.starts_with('D') || rest.starts_with('d') ? 1 : 0;
  if (plain && rest.size() > letter + 1 && (rest[letter] == '-' || rest[letter] == '+')) {
    const std::string_view digits =
        rest.substr(letter + 1, rest.find_first_not_of("0123456789", letter + 1) - letter - 1);
    const bool ends = !rest.substr(letter + 1 + digits.size()).starts_with('.');
    if (ends && (letter == 1 ? !digits.empty() : digits.size() == 3)) {
      length += letter + 1 + digits.size();
      value = std::strtod(fmt::format("{}e{}{}", mantissa, rest[letter], digits).c_str(), nullptr);
    }
  }
  text.remove_prefix(length);
  return value;
}

template <Summable F>
std::vector<double> read_array(NumberFile& file, const std::string& path) {
  std::vector<double> numbers;
  std::vector<F> block(1 << 14);
  while (const std::size_t count = file.read(std::span(block))) {
    numbers.insert(numbers.end(), block.data(), block.data() + count);
    if (numbers.size() > max_numbers) throw Error("'{}' has more than 2^28 numbers", path);
  }
  return numbers;
}

/// Appends the numbers in `text`, and returns it with a blank in place of each.
std::string extract_numbers(std::string_view text, std::vector<double>& numbers) {
  std::string rest;
  while (!text.empty()) {
    const char first = text.front();
    const bool may_start = is_digit(first) || std::string_view("+-.nNiI").find(first) != text.npos;
    if (const std::optional<double> number = may_start ? take_number(text) : std::nullopt) {
      numbers.push_back(*number);
      rest += ' ';
    } else {
      const std::size_t length =
          is_in_word(first) ? std::ranges::find_if_not(text, is_in_word) - text.begin() : 1;
      rest += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return rest;
}

int kind_of(double x) {
  const int kind = std::fpclassify(x);
  return kind == FP_SUBNORMAL ? FP_NORMAL : kind;
}

/// 53 bits, which a double holds.
double word_hash(std::string_view word) {
  return static_cast<double>(std::hash<std::string_view>{}(word) >> 11);
}

void add_text(Contents& contents, std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
    if (!word.empty()) {
      contents.words.push_back(word_hash(word));
      contents.wordings.push_back(word_hash(extract_numbers(word, contents.numbers)));
    }
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
}

}  // namespace

std::vector<double> numbers_in(std::string_view text) { return contents_of(text).numbers; }

Contents contents_of(std::string_view text) {
  Contents contents;
  add_text(contents, text);
  return contents;
}

OutputName output_named(const std::string& name) {
  const std::string end =
      lower_case(name.substr(name.size() - std::min<std::size_t>(name.size(), 4)));
  const std::string path = end == ":f32" || end == ":f64" ? name.substr(0, name.size() - 4) : name;
  if (end == ":f32" || end == ".f32") return {path, FormatId::binary32};
  if (end == ":f64" || end == ".f64") return {path, FormatId::binary64};
  return {path, std::nullopt};
}

Contents contents_of_file(const OutputName& name) {
  const std::string& path = name.path;
  InputFile input(path);
  if (is_npy(input) || name.raw_type) {
    NumberFile file(is_npy(input) ? NumberFileOptions{path, {}, {}}
                                  : NumberFileOptions{path, NumberFormat::raw, name.raw_type});
    return {file.type() == FormatId::binary32 ? read_array<float>(file, path)
                                              : read_array<double>(file, path)};
  }
  if (input.peek(1 << 16).find('\0') != std::string_view::npos) {
    throw Error("'{}' is neither text nor .npy; for raw numbers, write {}:f32 or {}:f64", path,
                path, path);
  }
  Contents contents;
  while (const auto line = input.next_line()) {
    add_text(contents, *line);
    if (std::max(contents.numbers.size(), contents.words.size()) > max_numbers)
      throw Error("'{}' has more than 2^28 numbers or words", path);
  }
  return contents;
}

void Output::add_run(std::vector<double> numbers) {
  if (!has_run_) {
    has_run_ = true;
    numbers_ = std::move(numbers);
    unsteady_.resize(numbers_.size());
    kind_varies_.resize(numbers_.size());
    return;
  }
  count_varies_ |= numbers.size() != numbers_.size();
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    if (count_varies_ || !FPBits(numbers[i]).same_result(FPBits(numbers_[i]))) unsteady_[i] = true;
    if (count_varies_ || kind_of(numbers[i]) != kind_of(numbers_[i])) kind_varies_[i] = true;
  }
}

void OutputRuns::add_run(Contents contents) {
  numbers.add_run(std::move(contents.numbers));
  words.add_run(std::move(contents.words));
  wordings.add_run(std::move(contents.wordings));
}

OutputDifference compare(const Output& output, const Output& reference) {
  OutputDifference result;
  result.count = output.numbers().size();
  result.reference_count = reference.numbers().size();
  result.count_varies = output.count_varies() || reference.count_varies();
  for (std::size_t i = 0; i < result.count && result.count == result.reference_count; ++i) {
    const double value = output.numbers()[i];
    const double expected = reference.numbers()[i];
    const bool changes_kind =
        output.keeps_kind(i) && reference.keeps_kind(i) && kind_of(value) != kind_of(expected);
    if (!changes_kind && (!output.steady(i) || !reference.steady(i))) {
      ++result.unsteady;
      continue;
    }
    const double before = result.difference.largest;
    result.difference.add(value, expected, value - expected);
    if (result.difference.largest > before) result.worst = {i + 1, value, expected};
  }
  return result;
}

OutputDifference compare(const OutputRuns& output, const OutputRuns& reference) {
  OutputDifference result = compare(output.numbers, reference.numbers);
  const OutputDifference words = compare(output.words, reference.words);
  result.text_varies = words.count_varies;
  if (result.text_varies) return result;
  // The last term finds digits that a double does not hold.
  result.text_differs = words.count != words.reference_count ||
                        compare(output.wordings, reference.wordings).difference.differing > 0 ||
                        words.difference.differing > result.difference.differing;
  return result;
}

}  // namespace fpmath::trace
