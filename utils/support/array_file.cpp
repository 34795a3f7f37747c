#include "fpmath/utils/support/array_file.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t max_npy_header_length = std::size_t{1} << 20;

std::string read_exactly(InputFile& file, std::size_t count) {
  std::string bytes(count, '\0');
  if (file.read(std::as_writable_bytes(std::span(bytes))) != count) {
    throw Error("{}: truncated inside the .npy header", file.name());
  }
  return bytes;
}

/// What lies between `open` and the next `close`.
std::optional<std::string_view> between(std::string_view text, std::string_view open, char close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + open.size());
  const std::size_t end = text.find(close);
  return end == std::string_view::npos ? std::nullopt : std::optional(text.substr(0, end));
}

/// The numbers of a list such as "3,4,", if it is one.
std::optional<std::vector<std::uint64_t>> dimensions(std::string_view list) {
  std::vector<std::uint64_t> shape;
  while (!list.empty()) {
    const auto [end, status] =
        std::from_chars(list.data(), list.data() + list.size(), shape.emplace_back());
    if (status != std::errc()) return std::nullopt;
    list.remove_prefix(end - list.data());
    if (list.starts_with('L')) list.remove_prefix(1);  // Python 2's long integers.
    if (list.starts_with(',')) list.remove_prefix(1);
  }
  return shape;
}

/// None if there is no shape, or 64 bits do not hold its product.
std::optional<std::uint64_t> item_count(const ArrayLayout& layout) {
  if (!layout.shape) return std::nullopt;
  std::uint64_t count = 1;
  for (const std::uint64_t length : *layout.shape) {
    if (__builtin_mul_overflow(count, length, &count)) return std::nullopt;
  }
  return count;
}

}  // namespace

std::string ArrayLayout::type_name() const {
  if (kind == 'b') return "bool";
  const char* word = kind == 'f'   ? "float"
                     : kind == 'c' ? "complex"
                     : kind == 'i' ? "int"
                     : kind == 'u' ? "uint"
                                   : "void";
  return fmt::format("{}{}", word, 8 * item_size);
}

bool is_npy(InputFile& file) { return file.peek(npy_magic.size()) == npy_magic; }

ArrayLayout read_npy_header(InputFile& file) {
  if (!is_npy(file)) throw Error("{}: this is not a .npy file", file.name());
  const int version =
      static_cast<unsigned char>(read_exactly(file, npy_magic.size() + 2)[npy_magic.size()]);
  if (version < 1 || version > 3) throw Error("{}: unknown .npy version {}", file.name(), version);
  std::size_t length = 0;
  for (int shift = 0; const unsigned char byte : read_exactly(file, version == 1 ? 2 : 4)) {
    length |= std::size_t{byte} << shift;
    shift += 8;
  }
  if (length > max_npy_header_length) {
    throw Error("{}: the .npy header is longer than the limit of {} bytes", file.name(),
                max_npy_header_length);
  }

  // A Python dictionary.
  std::string header = read_exactly(file, length);
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');
  ArrayLayout layout{.fortran_order = header.find("'fortran_order':True") != std::string::npos};
  if (const auto shape = between(header, "'shape':(", ')')) layout.shape = dimensions(*shape);
  if (!item_count(layout)) throw Error("{}: the .npy header has no valid shape", file.name());

  // Such as <f8: the byte order, the kind and the size.
  constexpr std::size_t max_item_size = 32;
  const std::string_view type = between(header, "'descr':'", '\'').value_or("a structure");
  const char* end = type.data() + type.size();
  if (type.find_first_of("<>|") != 0 || type.find_first_of("fciubV") != 1 ||
      std::from_chars(type.data() + 2, end, layout.item_size).ptr != end || layout.item_size == 0 ||
      layout.item_size > max_item_size) {
    throw Error("{}: the array's type is {}, not a number", file.name(), excerpt(type));
  }
  layout.kind = type[1];
  if (type[0] == '>') layout.byte_order = std::endian::big;
  return layout;
}

ArrayFile::ArrayFile(InputFile file, ArrayLayout layout)
    : file_(std::move(file)), layout_(std::move(layout)), declared_count_(item_count(layout_)) {}

std::size_t ArrayFile::advance(std::size_t wanted, std::size_t bytes) {
  const std::size_t size = layout_.item_size;
  position_ += bytes / size;
  const bool partial = bytes % size != 0;
  if (declared_count_ && position_ + (partial ? 1 : 0) > *declared_count_) {
    throw Error("{}: more data follow the {} values that the header declares", file_.name(),
                with_commas(*declared_count_));
  }
  if (declared_count_ && bytes < wanted * size && position_ < *declared_count_) {
    throw Error("{}: truncated after {} of the {} values that the header declares", file_.name(),
                with_commas(position_), with_commas(*declared_count_));
  }
  if (partial) {
    throw Error("{}: truncated: value {} has only {} of its {} bytes", file_.name(),
                with_commas(position_ + 1), bytes % size, size);
  }
  return bytes / size;
}

std::size_t ArrayFile::read(std::span<std::byte> bytes) {
  const std::size_t size = layout_.item_size;
  const std::size_t wanted = bytes.size() / size;
  const std::size_t count = advance(wanted, file_.read(bytes.first(wanted * size)));
  if (layout_.byte_order != std::endian::native) {
    const std::size_t part = layout_.kind == 'c' && size % 2 == 0 ? size / 2 : size;
    for (std::size_t i = 0; i < count * size; i += part)
      std::ranges::reverse(bytes.subspan(i, part));
  }
  return count;
}

void ArrayFile::skip(std::size_t count) { advance(count, file_.skip(count * layout_.item_size)); }

}  // namespace fpmath::inline support
