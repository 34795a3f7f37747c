// Values as bytes, between processes that run one program on one kind of machine. Nothing that is
// stored uses this.
#pragma once

#include <cstddef>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace fpmath::inline support {

class TooFewBytes : public std::length_error {
 public:
  TooFewBytes() : length_error("a message ends too soon") {}
};

/// The members of a struct that is not trivially copyable. One that has more than two declares an
/// overload of this in its namespace.
template <typename T>
[[nodiscard]] auto members_of(T& value) {
  auto& [first, second] = value;
  return std::tie(first, second);
}

template <typename... Members>
[[nodiscard]] std::tuple<Members...>& members_of(std::tuple<Members...>& values) {
  return values;
}

/// A string or a vector whose elements are copied all at once.
template <typename T>
concept FlatArray =
    std::ranges::contiguous_range<T> && std::is_trivially_copyable_v<std::ranges::range_value_t<T>>;

/// Appends `value` to `bytes`. A container is its size and then its elements.
template <typename T>
void pack(std::string& bytes, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (FlatArray<T>) {
    pack(bytes, value.size());
    bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
  } else if constexpr (std::ranges::range<T>) {
    pack(bytes, value.size());
    for (const auto& element : value) pack(bytes, element);
  } else {
    std::apply([&](const auto&... member) { (pack(bytes, member), ...); },
               members_of(const_cast<T&>(value)));
  }
}

template <typename... T>
[[nodiscard]] std::string packed(const T&... values) {
  std::string bytes;
  (pack(bytes, values), ...);
  return bytes;
}

/// Takes a value from the front of `bytes`. Throws `TooFewBytes`.
template <typename T>
[[nodiscard]] T unpack(std::string_view& bytes) {
  T value{};
  if constexpr (std::is_trivially_copyable_v<T>) {
    if (bytes.size() < sizeof value) throw TooFewBytes();
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  } else if constexpr (FlatArray<T>) {
    const auto size = unpack<std::size_t>(bytes);
    if (size > bytes.size() / sizeof value[0]) throw TooFewBytes();
    value.resize(size);
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(value.data()), size * sizeof value[0]));
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (auto left = unpack<std::size_t>(bytes); left > 0; --left) {
      auto key = unpack<typename T::key_type>(bytes);
      value.emplace(std::move(key), unpack<typename T::mapped_type>(bytes));
    }
  } else if constexpr (std::ranges::range<T>) {
    for (auto left = unpack<std::size_t>(bytes); left > 0; --left)
      value.push_back(unpack<typename T::value_type>(bytes));
  } else {
    std::apply([&]<typename... M>(M&... member) { ((member = unpack<M>(bytes)), ...); },
               members_of(value));
  }
  return value;
}

/// The first value in `bytes`, or a tuple of the first few. Throws `TooFewBytes`.
template <typename First, typename... Rest>
[[nodiscard]] auto unpacked(std::string_view bytes) {
  if constexpr (sizeof...(Rest) == 0) {
    return unpack<First>(bytes);
  } else {
    return unpack<std::tuple<First, Rest...>>(bytes);
  }
}

}  // namespace fpmath::inline support
