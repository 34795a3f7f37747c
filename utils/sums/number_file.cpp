#include "fpmath/utils/sums/number_file.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "fpmath/utils/support/text.h"

namespace fpmath::inline sums {
namespace {

/// `scratch` only saves an allocation for each line.
template <Summable F>
F parse_number(std::string_view word, const InputFile& file, std::string& scratch) {
  scratch = word;
  // Fortran writes a double's exponent with D.
  const auto is_hex_mark = [](char c) { return c == 'x' || c == 'X'; };
  if (std::ranges::none_of(scratch, is_hex_mark)) {
    std::ranges::replace_if(scratch, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  }
  constexpr bool is_float = std::same_as<F, float>;
  char* end = nullptr;
  errno = 0;
  const F x = is_float ? std::strtof(scratch.c_str(), &end) : std::strtod(scratch.c_str(), &end);
  if (*end != '\0') throw file.line_error("'{}' is not a number", excerpt(word));
  if (errno == ERANGE && (FPBits(x).is_inf() || FPBits(x).is_zero())) {
    throw file.line_error("'{}' is beyond the range of {}", excerpt(word),
                          is_float ? "float" : "double");
  }
  return x;
}

template <typename T>
T item_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Every float16, float32 and float64 is a double.
double float_item(const std::byte* bytes, std::size_t size) {
  if (size == sizeof(double)) return item_at<double>(bytes);
  if (size == sizeof(float)) return item_at<float>(bytes);
  return FPBits<Float16>::from_bits(item_at<std::uint16_t>(bytes)).to_double();
}

bool names_a_total(const std::string& cell) {
  constexpr std::array<std::string_view, 5> totals{"total", "totals", "subtotal", "grand total",
                                                   "sum"};
  return !cell.empty() && cell[0] > '9' &&
         std::ranges::count(totals, lower_case(cell.substr(0, cell.find(':')))) != 0;
}

}  // namespace

NumberFile::NumberFile(const NumberFileOptions& options) {
  InputFile file(options.path);
  name_ = file.name();
  regular_ = file.is_regular();
  const std::string suffix = lower_case(std::filesystem::path(options.path).extension().string());
  const bool named_raw =
      suffix == ".f32" || suffix == ".f64" || suffix == ".bin" || suffix == ".raw";
  const NumberFormat format =
      options.format.value_or(is_npy(file) || suffix == ".npy" ? NumberFormat::npy
                              : named_raw                      ? NumberFormat::raw
                                                               : NumberFormat::text);
  if (format != NumberFormat::npy && is_npy(file))
    throw Error("{}: this is a .npy file; leave out --format", name_);

  if (format == NumberFormat::text) {
    if (!options.format && file.peek(256).find('\0') != std::string_view::npos) {
      throw Error(
          "{}: this is not ASCII or UTF-8 text; for raw binary give --format raw and --type",
          name_);
    }
    open_table(std::move(file), options.table);
  } else {
    ArrayLayout layout;
    if (format == NumberFormat::npy) {
      layout = read_npy_header(file);
    } else if (suffix == ".f32" || suffix == ".f64") {
      layout.item_size = suffix == ".f32" ? 4 : 8;
    } else if (options.type) {
      layout.item_size = options.type == FormatId::binary32 ? 4 : 8;
    } else {
      throw Error("{}: raw binary needs --type float or --type double", name_);
    }
    if (layout.item_size == sizeof(float)) type_ = FormatId::binary32;
    open_array(std::move(file), layout, options.table);
  }
  type_ = options.type.value_or(type_);
}

void NumberFile::open_table(InputFile file, TableOptions options) {
  const bool unsaid = options.columns.empty();
  if (!unsaid && lower_case(options.columns[0]) == "all") options.columns.clear();
  const TableFile& table = source_.emplace<TableFile>(std::move(file), options);
  if (unsaid && table.width() > 1) {
    throw Error("{}: give --column with one of the columns {}, or --column all{}", name_,
                table.column_list(),
                table.separator() == ',' && !table.header_line()
                    ? "; or, for decimal commas, --decimal comma"
                    : "");
  }
  if (const auto line = table.header_line(); line && unsaid && !options.header) {
    note_ = fmt::format("{}:{}: '{}' is read as a header", name_, *line, excerpt(table.names()[0]));
  }
}

void NumberFile::open_array(InputFile file, const ArrayLayout& layout,
                            const TableOptions& options) {
  const std::size_t size = layout.item_size;
  if (layout.kind != 'f' || (size != 2 && size != 4 && size != 8)) {
    throw Error("{}: the array's type is {}, not float16, float32 or float64", name_,
                layout.type_name());
  }
  if (options.header || options.decimal)
    throw Error("{}: --header and --decimal are for text", name_);
  source_.emplace<ArrayFile>(std::move(file), layout);
  if (options.columns.empty() || lower_case(options.columns[0]) == "all") return;

  if (!layout.shape || layout.shape->size() != 2)
    throw Error("{}: --column needs a table or a matrix", name_);
  const std::string& text = options.columns[0];
  const std::uint64_t columns = layout.shape->back();
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 1 || number > columns) {
    throw Error("{}: no column is called '{}'; the columns are 1 to {}", name_, excerpt(text),
                columns);
  }
  column_ = {number - 1, columns, layout.fortran_order ? layout.shape->front() : 1};
}

const std::string* NumberFile::next_cell(TableFile& table) {
  if (cells_left_ == 0) {
    if (!table.next_row()) return nullptr;
    if (table.width() > 1 && names_a_total(table.cells()[0])) {
      throw table.file().line_error("a row called '{}' would count the others twice; delete it",
                                    table.cells()[0]);
    }
    cells_left_ = table.chosen().size();
  }
  return &table.number(table.chosen()[table.chosen().size() - cells_left_--]);
}

template <Summable F>
std::size_t NumberFile::read_converted(ArrayFile& array, std::span<F> values) {
  const std::size_t size = array.layout().item_size;
  std::vector<std::byte> bytes;
  std::size_t filled = 0;
  for (std::size_t count = 1; count > 0 && filled < values.size();) {
    const std::uint64_t first = array.position();
    bytes.resize((values.size() - filled) * size);
    count = array.read(bytes);
    for (std::size_t i = 0; i < count; ++i) {
      if (column_.count > 1 && (first + i) / column_.run % column_.count != column_.index) continue;
      const double x = float_item(&bytes[i * size], size);
      const F rounded = values[filled++] = static_cast<F>(x);
      if (rounded != x && (FPBits(rounded).is_inf() || FPBits(rounded).is_zero())) {
        throw Error("{}: value {}, {}, is beyond the range of float", name_,
                    with_commas(first + i + 1), x);
      }
    }
  }
  return filled;
}

template <Summable F>
std::size_t NumberFile::read(std::span<F> values) {
  if (auto* array = std::get_if<ArrayFile>(&source_)) {
    const bool as_stored = array->layout().item_size == sizeof(F) && column_.count == 1;
    return as_stored ? array->read(std::as_writable_bytes(values)) : read_converted(*array, values);
  }
  auto& table = std::get<TableFile>(source_);
  std::string scratch;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string* cell = next_cell(table);
    if (cell == nullptr) return i;
    values[i] = parse_number<F>(*cell, table.file(), scratch);
  }
  return values.size();
}
template std::size_t NumberFile::read(std::span<float>);
template std::size_t NumberFile::read(std::span<double>);

void NumberFile::skip(std::size_t count) {
  if (auto* table = std::get_if<TableFile>(&source_)) {
    while (count > 0 && next_cell(*table) != nullptr) --count;
  } else if (column_.count == 1) {
    std::get<ArrayFile>(source_).skip(count);
  } else {
    std::vector<double> ignored(count);
    (void)read_converted<double>(std::get<ArrayFile>(source_), ignored);
  }
}

}  // namespace fpmath::inline sums
