// One line of a profile, and its text. docs/check.md describes the words.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/math/fp/mode.h"
#include "fpmath/utils/oracle/functions/data_model.h"
#include "fpmath/utils/verdict/limit.h"

namespace fpmath::inline audit {

/// All the calls that break one rule, known by their number and a hash.
struct KnownFailure {
  std::string rule;
  std::uint64_t count = 0;
  std::uint32_t digest = 0;

  friend auto operator<=>(const KnownFailure&, const KnownFailure&) = default;
};

/// How `check --update` measured a line. A line that a person wrote has `none`.
enum class Evidence { none, quick, searched, swept };

struct ProfileLine {
  /// A C name, or `*`.
  std::string function;
  /// What the line is for. One that is not given takes in all results, or all modes. A measured
  /// line is for one of each.
  std::string output{};
  std::optional<Rounding> rounding{};
  std::optional<Denormals> denormals{};

  std::optional<LimitPiece> limit{};
  /// `check` does not call the function. Its limit is `none`.
  bool is_skipped = false;
  Evidence evidence = Evidence::none;
  /// The inputs after `at`, which every `check` judges.
  std::vector<Input> inputs{};
  std::vector<KnownFailure> known{};
  /// Its place in `Profile::text`.
  std::size_t place = 0;
  /// The library's data model, which gives the types of `inputs`.
  DataModel model{};

  [[nodiscard]] bool is_measured() const { return evidence != Evidence::none; }
  [[nodiscard]] bool is_for(const Operation& operation, Mode mode) const;
  /// The mode that the line names, where a missing word means the default.
  [[nodiscard]] Mode mode() const {
    return {rounding.value_or(Rounding::nearest), denormals.value_or(Denormals::ieee)};
  }
};

/// The line's words in lower case, without its comment.
[[nodiscard]] std::vector<std::string> profile_words(std::string_view line);

/// There are two words at least. Throws `Error`.
[[nodiscard]] ProfileLine parse_profile_line(std::span<const std::string> words,
                                             DataModel model = {});

/// A line that `is_measured`, as `parse_profile_line` reads it back.
[[nodiscard]] std::string measured_text(const ProfileLine& line);

}  // namespace fpmath::inline audit
