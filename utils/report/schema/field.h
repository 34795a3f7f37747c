#pragma once

#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/printable.h"

namespace fpmath::report {

/// Whether `text` is a hex or decimal float, an infinity or a NaN, by its start and its alphabet.
[[nodiscard]] inline bool is_float_text(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "inf" || text == "nan" || text == "snan") return true;
  if ((text.starts_with("nan(") || text.starts_with("snan(")) && text.ends_with(')'))
    text = text.substr(0, text.size() - 1).substr(text.find('(') + 1);
  return !text.empty() && text.front() >= '0' && text.front() <= '9' &&
         text.find_first_not_of("0123456789abcdefxp.+-ABCDEFXP") == std::string_view::npos;
}

/// A value in a JSON document, or the absence of one. Reading it as what it is not throws an
/// `Error` such as "a.json: results[3].inputs is not a count". It must not outlive its parent.
class Field {
 public:
  Field(const nlohmann::json& document, std::string_view file) : value_(&document), key_(file) {}

  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }

  /// A member, which is absent if this is.
  [[nodiscard]] Field operator[](std::string_view key) const {
    if (!*this) return {nullptr, this, key, 0};
    require(value_->is_object(), "an object");
    const auto found = value_->find(key);
    return {found != value_->end() ? &*found : nullptr, this, key, 0};
  }

  /// An array's elements; none if it is absent.
  [[nodiscard]] std::vector<Field> elements() const {
    std::vector<Field> all;
    if (!*this) return all;
    require(value_->is_array(), "an array");
    for (const nlohmann::json& element : *value_) all.push_back({&element, this, {}, all.size()});
    return all;
  }

  /// An object's members; none if it is absent.
  [[nodiscard]] std::vector<Field> members() const {
    std::vector<Field> all;
    if (!*this) return all;
    require(value_->is_object(), "an object");
    for (auto at = value_->begin(); at != value_->end(); ++at)
      all.push_back({&*at, this, at.key(), 0});
    return all;
  }

  [[nodiscard]] std::string key() const { return printable(key_); }

  [[nodiscard]] std::string text() const {
    require(*this && value_->is_string(), "a string");
    return printable(value_->get_ref<const std::string&>());
  }
  [[nodiscard]] std::string text_or(const std::string& absent) const {
    return *this ? text() : absent;
  }

  [[nodiscard]] bool flag() const {
    require(*this && value_->is_boolean(), "true or false");
    return value_->get<bool>();
  }
  [[nodiscard]] bool is_true() const { return *this && flag(); }

  [[nodiscard]] std::uint64_t count() const {
    require(*this && value_->is_number_unsigned(), "a count");
    return value_->get<std::uint64_t>();
  }

  /// A finite number that is not negative.
  [[nodiscard]] double amount() const {
    require(*this && value_->is_number() && value_->get<double>() >= 0, "a number from 0 up");
    return value_->get<double>();
  }
  /// A number, or "inf".
  [[nodiscard]] double signed_amount() const {
    if (*this && value_->is_string() && text() == "inf") return error();
    require(*this && value_->is_number(), "a number");
    return value_->get<double>();
  }
  /// An amount, or "inf".
  [[nodiscard]] double error() const {
    return *this && value_->is_string() && text() == "inf" ? std::numeric_limits<double>::infinity()
                                                           : amount();
  }

  /// A floating-point number as text. It is safe as a word of a shell command.
  [[nodiscard]] std::string hex_float() const {
    std::string word = text();
    require(is_float_text(word), "a hex float");
    return word;
  }

  void require(bool holds, std::string_view expected) const {
    if (holds) return;
    if (!*this) throw Error("{} is missing", place());
    throw Error("{} is not {}", place(), expected);
  }

 private:
  Field(const nlohmann::json* value, const Field* parent, std::string_view key, std::size_t index)
      : value_(value), parent_(parent), key_(key), index_(index) {}

  [[nodiscard]] std::string place() const {
    if (parent_ == nullptr) return key() + ':';
    if (key_.empty()) return fmt::format("{}[{}]", parent_->place(), index_);
    return parent_->place() + (parent_->parent_ == nullptr ? ' ' : '.') + key();
  }

  const nlohmann::json* value_;
  const Field* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = 0;
};

}  // namespace fpmath::report
