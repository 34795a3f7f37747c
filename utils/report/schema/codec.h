// Reads or writes a record by its one list of fields, `list_fields` in results.cpp.
#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fpmath/utils/report/schema/field.h"
#include "fpmath/utils/report/schema/results.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {

/// What a field's strings hold.
enum class Text {
  words,
  /// Floating-point numbers of any width. They stay text, and are safe as words of a command.
  numbers,
};

/// One JSON object, being read or written. A member is a string, a bool, a count, a `double` (from
/// 0 up, or "inf"), a record, or an optional, a vector, an array or a `Named` of those.
class Codec {
 public:
  explicit Codec(Json& output) : output_(&output) {}
  explicit Codec(const Field& input) : input_(&input) {}

  /// Every file has it.
  template <typename T>
  void required(std::string_view key, T& member, Text text = Text::words) {
    always(key, member, text);
    if (input_ != nullptr) check(static_cast<bool>((*input_)[key]), "");
  }
  /// It is always written, but a file may lack it.
  template <typename T>
  void always(std::string_view key, T& member, Text text = Text::words) {
    when(true, key, member, text);
  }
  /// It is written unless it is empty, zero or false.
  template <typename T>
  void if_set(std::string_view key, T& member, Text text = Text::words) {
    when(is_set(member), key, member, text);
  }
  /// It is written if `written`, and read if the file has it.
  template <typename T>
  void when(bool written, std::string_view key, T& member, Text text = Text::words) {
    last_key_ = key;
    if (input_ != nullptr) {
      if (const Field field = (*input_)[key]) read(field, member, text);
    } else if (written) {
      (*output_)[std::string(key)] = write(member);
    }
  }

  /// Calls `list(codec)` for the object at `key`, which may have other fields already.
  void within(std::string_view key, const auto& list) {
    if (input_ != nullptr) return list(Codec((*input_)[key]));
    list(Codec((*output_)[std::string(key)]));
  }

  /// Refuses a file in which the field just listed is not as `expected`.
  void check(bool holds, std::string_view expected) const {
    if (input_ != nullptr) (*input_)[last_key_].require(holds, expected);
  }

 private:
  static constexpr std::size_t max_names = 256;

  template <typename T>
  static bool is_set(const T& member) {
    if constexpr (requires { member.empty(); }) {
      return !member.empty();
    } else {
      return static_cast<bool>(member);
    }
  }

  template <typename T>
  static Json write(T& value) {
    if constexpr (std::same_as<T, double>) {
      return json_figure(value);
    } else if constexpr (std::same_as<T, Signed>) {
      return json_figure(value.value);
    } else if constexpr (std::integral<T> || std::same_as<T, std::string>) {
      return value;
    } else if constexpr (requires { value.has_value(); }) {
      return value ? write(*value) : Json();
    } else if constexpr (requires { value.entries; }) {
      Json object = Json::object();
      for (auto& [key, entry] : value.entries) object[key] = write(entry);
      return object;
    } else if constexpr (requires { value.begin(); }) {
      Json array = Json::array();
      for (auto& element : value) array.push_back(write(element));
      return array;
    } else {
      Json object = Json::object();
      Codec codec(object);
      list_fields(codec, value);
      return object;
    }
  }

  template <typename T>
  static void read(const Field& field, T& value, Text text) {
    if constexpr (std::same_as<T, double>) {
      value = field.error();
    } else if constexpr (std::same_as<T, Signed>) {
      value = {field.signed_amount()};
    } else if constexpr (std::same_as<T, bool>) {
      value = field.flag();
    } else if constexpr (std::unsigned_integral<T>) {
      value = static_cast<T>(field.count());
    } else if constexpr (std::same_as<T, std::string>) {
      value = text == Text::numbers ? field.hex_float() : field.text();
    } else if constexpr (requires { value.has_value(); }) {
      read(field, value.emplace(), text);
    } else if constexpr (requires { value.entries; }) {
      const std::vector<Field> members = field.members();
      field.require(members.size() <= max_names, "within the limit of 256 names");
      for (const Field& member : members) read(member, value.add(member.key()), text);
    } else if constexpr (requires { value.emplace_back(); }) {
      for (const Field& element : field.elements()) read(element, value.emplace_back(), text);
    } else if constexpr (requires { value.begin(); }) {
      const std::vector<Field> elements = field.elements();
      field.require(elements.size() == value.size(), fmt::format("an array of {}", value.size()));
      for (std::size_t i = 0; i < value.size(); ++i) read(elements[i], value[i], text);
    } else {
      Codec codec(field);
      list_fields(codec, value);
    }
  }

  Json* output_ = nullptr;
  const Field* input_ = nullptr;
  std::string_view last_key_;
};

// The records that are read or written alone.
void list_fields(Codec& field, Origin& origin);
void list_fields(Codec& field, StoredLimit& limit);
void list_fields(Codec& field, Document& document);

/// `object` with the record's fields added.
template <typename Record>
[[nodiscard]] Json with_fields(Record record, Json object = Json::object()) {
  Codec codec(object);
  list_fields(codec, record);
  return object;
}

}  // namespace fpmath::report
