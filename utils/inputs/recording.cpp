#include "fpmath/utils/inputs/recording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <charconv>
#include <cmath>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/inputs/unknown_form.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/array_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline inputs {
namespace {

/// Gathers calls from the numbers of their columns.
class Recorder {
 public:
  explicit Recorder(const Operation& operation)
      : operation_(operation), types_(operation.signature.arguments()) {
    const std::vector<Type>& results = operation.signature.results();
    types_.insert(types_.end(), results.begin(), results.end());
  }

  [[nodiscard]] const Operation& operation() const { return operation_; }
  [[nodiscard]] std::size_t width() const { return types_.size(); }

  /// `number(column, type)` gives an encoding, and `place()` starts a message.
  void add(const auto& number, const auto& place) {
    try {
      Input input{};
      Output output{};
      const std::size_t arity = operation_.arity();
      for (std::size_t k = 0; k < width(); ++k)
        (k < arity ? input[k] : output[k - arity]) = number(k, types_[k]);
      add_call(input, output);
      if (recording_.inputs.size() > 1) return;
      recording_.readings.push_back(fmt::format("{} is read as {} = {}", place(),
                                                operation_.call(input), output_text(output)));
    } catch (const Error& error) {
      throw Error("{}: {}", place(), error.what());
    }
  }

  /// Those of the last call. Tells whether they agree with any earlier call of its input.
  [[nodiscard]] bool add_flags(std::uint8_t flags) {
    return recording_.flags.emplace(recording_.inputs.back(), flags).first->second == flags;
  }

  [[nodiscard]] Recording& recording() { return recording_; }

 private:
  [[nodiscard]] std::string output_text(const Output& output) const {
    std::vector<std::string> texts;
    for (const Type type : operation_.signature.results())
      texts.push_back(type.text(output[texts.size()]));
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  void add_call(const Input& input, const Output& output) {
    if (recording_.inputs.size() == max_recorded_calls)
      throw Error("more than {} calls", with_commas(max_recorded_calls));
    recording_.inputs.push_back(input);
    const Output& earlier = recording_.results.emplace(input, output).first->second;
    if (earlier != output && output_text(earlier) != output_text(output)) {
      throw Error("{} is {} here, but {} before; judge each run from a file of its own",
                  operation_.call(input), output_text(output), output_text(earlier));
    }
  }

  const Operation& operation_;
  std::vector<Type> types_;
  Recording recording_;
};

/// Those of a decimal number, without leading and trailing zeros.
int significant_digits(std::string_view text) {
  text = text.substr(0, text.find_first_of("eE"));
  const std::size_t first = text.find_first_of("123456789");
  if (first == std::string_view::npos) return 0;
  text = text.substr(first, text.find_last_of("123456789") - first + 1);
  return static_cast<int>(text.size() - std::ranges::count(text, '.'));
}

/// The digits that `text` has if it is a rounded spelling of `number`, and 0 if it is exact. Throws
/// if it is neither: rounding it would judge a call that nobody made.
int rounded_digits(const std::string& text, Type type, Encoding number) {
  const std::optional<Real> written = parse_literal(text);
  if (!written || mpfr_regular_p(written->get()) == 0) return 0;
  Real gap(64);
  mpfr_sub(gap, *written, type.exact(number), MPFR_RNDN);
  if (mpfr_zero_p(gap.get()) != 0) return 0;
  mpfr_div(gap, gap, *written, MPFR_RNDN);
  const int digits = significant_digits(text);
  if (text.find_first_of("xX") != std::string::npos ||
      std::abs(mpfr_get_d(gap, MPFR_RNDN)) >= std::pow(10, 1 - digits)) {
    throw Error("{} has no number {}; the nearest is {}", type.name(), excerpt(text),
                type.decimal_text(number));
  }
  return digits;
}

/// Whether the header has an input's name over a result, or the reverse.
bool looks_reversed(const TableFile& table, std::span<const std::size_t> columns,
                    std::size_t arity) {
  for (std::size_t k = 0; k < columns.size() && !table.names().empty(); ++k) {
    const std::string name = lower_case(table.names()[columns[k]]);
    if (k < arity ? name.starts_with("res") || name.starts_with("out")
                  : name == "x" || name.starts_with("input") || name.starts_with("arg")) {
      return true;
    }
  }
  return false;
}

/// The FE_ flags in a cell of Berkeley TestFloat's: two hex digits, with a bit for each flag.
std::uint8_t testfloat_flags(const std::string& cell, const InputFile& file) {
  constexpr std::array by_bit{FE_INEXACT, FE_UNDERFLOW, FE_OVERFLOW, FE_DIVBYZERO, FE_INVALID};
  unsigned bits = 0;
  const char* const end = cell.data() + cell.size();
  if (cell.size() != 2 || std::from_chars(cell.data(), end, bits, 16).ptr != end ||
      bits >> by_bit.size() != 0) {
    throw file.line_error(
        "'{}' is not a set of flags, from 00 to 1F; if its column is something else, give it "
        "another "
        "heading than 'flags', and --column for each argument and result",
        excerpt(cell));
  }
  std::uint8_t flags = 0;
  for (std::size_t k = 0; k < by_bit.size(); ++k) flags |= (bits >> k & 1) != 0 ? by_bit[k] : 0;
  return flags;
}

/// The column of flags: the one with that name, chosen or not. TestFloat's has no name, and follows
/// the results.
std::optional<std::size_t> column_of_flags(const TableFile& table, Notation notation,
                                           std::size_t numbers) {
  for (std::size_t k = 0; k < table.names().size(); ++k) {
    if (lower_case(table.names()[k]) == "flags") return k;
  }
  const bool follows = table.names().empty() && notation == Notation::encodings &&
                       table.chosen().size() == numbers + 1;
  return follows ? std::optional(table.chosen().back()) : std::nullopt;
}

void record_table(InputFile source, Notation notation, const TableOptions& options,
                  Recorder& recorder) {
  TableFile table(std::move(source), options);
  const InputFile& file = table.file();
  const std::optional<std::size_t> flags = column_of_flags(table, notation, recorder.width());
  std::vector<std::size_t> numbers = table.chosen();
  if (flags) std::erase(numbers, *flags);
  if ((table.width() > 0 && numbers.size() != recorder.width()) ||
      (options.columns.empty() && looks_reversed(table, numbers, recorder.operation().arity()))) {
    throw Error(
        "{}: {} needs {} columns, its arguments and then its results: give --column for "
        "each, from {}",
        file.name(), recorder.operation().name(), recorder.width(), table.column_list());
  }
  int most_digits = 0;
  std::size_t rounded_results = 0;
  std::vector<std::string> cells(recorder.width());
  while (table.next_row()) {
    for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = table.number(numbers[k]);
    recorder.add(
        [&](std::size_t k, Type type) {
          const Encoding number = parse_argument(cells[k], type, notation);
          if (notation == Notation::encodings) return number;
          const int digits = rounded_digits(cells[k], type, number);
          if (cells.size() - k <= recorder.operation().signature.results().size()) {
            most_digits = std::max(most_digits, digits);
            if (digits > 0) ++rounded_results;
          }
          return number;
        },
        [&] { return fmt::format("{}:{}", file.name(), file.line_number()); });
    if (flags && !recorder.add_flags(testfloat_flags(table.cells()[*flags], file))) {
      throw file.line_error("{} had other flags before; judge each run from a file of its own",
                            recorder.operation().call(recorder.recording().inputs.back()));
    }
  }
  const FormatId format = recorder.operation().result_type().format();
  if (most_digits > 0 && most_digits <= (layout_of(format).precision - 1) * std::log10(2)) {
    const std::string problem =
        fmt::format("no result has more than {} digits, too few to tell {} numbers apart",
                    most_digits, name(format));
    // A few short results may be shortest spellings, as may any number that an exact operation
    // takes from its arguments.
    if (rounded_results >= 16 && !recorder.operation().function->is_exact())
      throw Error("{}: {}; write more digits, or hex floats", file.name(), problem);
    recorder.recording().readings.push_back("warning: " + problem);
  }
}

/// The type of an array's items, unless they are encodings.
Type item_type(const ArrayLayout& layout, Type wanted) {
  const bool wide = layout.item_size == 8;
  if (layout.kind == 'f' && layout.item_size == 2) return FormatId::binary16;
  if (wide || layout.item_size == 4) {
    if (layout.kind == 'f') return wide ? FormatId::binary64 : FormatId::binary32;
    if (layout.kind == 'i' && wanted.is_integer()) return wide ? Integer::int64 : Integer::int32;
  }
  if (layout.kind == 'f' && layout.item_size == 16) return long_double_format;
  throw Error("the array holds {}, not {}; give --encodings if those are its bits",
              layout.type_name(), wanted.name());
}

Encoding array_number(const std::byte* item, const ArrayLayout& layout, Type type,
                      Notation notation) {
  // NumPy saves the formats that it lacks, such as bfloat16, as bytes.
  if (notation == Notation::encodings || layout.kind == 'V') {
    if (layout.item_size == type.bytes()) return type.load(item);
    throw Error("the array holds {}, but an encoding of {} has {} bytes", layout.type_name(),
                type.name(), type.bytes());
  }
  const Type held = item_type(layout, type);
  const Encoding number = held.load(item);
  if (held == type) return number;
  const Real value = held.exact(number);
  const NumberLine line(type);
  const Ordinal nearest = line.round(value);
  const bool is_nan = mpfr_nan_p(value.get()) != 0 && !type.is_integer();
  if (!is_nan && mpfr_equal_p(value, line.exact(nearest)) == 0)
    throw Error("{} has no number {}", type.name(), held.decimal_text(number));
  return line.encoding(nearest);
}

void record_array(InputFile file, Notation notation, const TableOptions& table,
                  Recorder& recorder) {
  const std::string name = file.name();
  if (table != TableOptions{})
    throw Error("{}: --column, --header and --decimal are for text, not for .npy", name);
  const ArrayLayout layout = read_npy_header(file);
  const std::vector shape = layout.shape.value_or(std::vector<std::uint64_t>{});
  const std::size_t width = recorder.width();
  if (shape.size() != 2 || std::ranges::count(shape, width) == 0) {
    throw Error("{0}: the array's shape is ({1}), but {2} needs (N, {3}) or ({3}, N)", name,
                fmt::join(shape, ", "), recorder.operation().name(), width);
  }
  const bool in_rows = shape[1] == width;
  const std::uint64_t calls = shape[in_rows ? 0 : 1];
  if (calls > max_recorded_calls)
    throw Error("{}: more than {} calls", name, with_commas(max_recorded_calls));
  // The memory grows with what the file has, whatever its header declares.
  constexpr std::size_t step = 1 << 16;
  ArrayFile array(std::move(file), layout);
  std::vector<std::byte> items;
  do {
    items.resize(items.size() + step * layout.item_size);
  } while (array.read(std::span(items).last(step * layout.item_size)) == step);
  for (std::size_t i = 0; i < calls; ++i) {
    recorder.add(
        [&](std::size_t k, Type type) {
          const std::size_t at = in_rows != layout.fortran_order ? i * width + k : k * calls + i;
          return array_number(&items[at * layout.item_size], layout, type, notation);
        },
        [&] { return fmt::format("{}[{}{}]", name, in_rows ? "" : ":, ", i); });
  }
}

}  // namespace

Recording read_recording(const std::string& path, const Operation& operation, Notation notation,
                         const TableOptions& table) {
  InputFile file(path);
  const std::string name = file.name();
  Recorder recorder(operation);
  if (is_npy(file)) {
    record_array(std::move(file), notation, table, recorder);
  } else {
    const std::optional<Error> unknown = unknown_form(file, table);
    try {
      record_table(std::move(file), notation, table, recorder);
    } catch (const Error&) {
      if (unknown && recorder.recording().inputs.empty()) throw Error(*unknown);
      throw;
    }
  }
  if (recorder.recording().inputs.empty()) throw Error("{} holds no call", name);
  return std::move(recorder.recording());
}

}  // namespace fpmath::inline inputs
