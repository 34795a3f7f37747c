// The numbers that a program puts out, and how those of two runs differ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fpmath/utils/support/difference.h"

namespace fpmath::trace {

/// Every number in `text` that is not part of a word: decimal or hexadecimal, with C's or Fortran's
/// exponent, or nan or inf.
[[nodiscard]] std::vector<double> numbers_in(std::string_view text);

/// What one run put out.
struct Contents {
  std::vector<double> numbers;
  /// Of text: a hash of each stretch between blanks, numbers included.
  std::vector<double> words{};
  /// Of text: a hash of each stretch between blanks, with all numbers taken as alike.
  std::vector<double> wordings{};
};

[[nodiscard]] Contents contents_of(std::string_view text);

/// A file that the program writes.
struct OutputName {
  std::string path;
  std::optional<FormatId> raw_type;
};

/// NAME.f32 and NAME:f32 hold raw binary32, and likewise f64.
[[nodiscard]] OutputName output_named(const std::string& name);

/// Reads a raw or .npy file, or text. Throws `Error` for other binary files, and past 2^28 numbers
/// or words.
[[nodiscard]] Contents contents_of_file(const OutputName& name);

/// The numbers of one output of a program in one mode, over all its runs.
class Output {
 public:
  void add_run(std::vector<double> numbers);

  /// Those of the first run.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  /// Whether every run gave that number, and as many in all.
  [[nodiscard]] bool steady(std::size_t index) const { return !unsteady_[index]; }
  /// Whether all runs agree on its being a zero, an infinity, a NaN or another number.
  [[nodiscard]] bool keeps_kind(std::size_t index) const { return !kind_varies_[index]; }
  /// Whether some run gave more or fewer than the first.
  [[nodiscard]] bool count_varies() const { return count_varies_; }

 private:
  bool has_run_ = false;
  bool count_varies_ = false;
  std::vector<double> numbers_;
  std::vector<bool> unsteady_;
  std::vector<bool> kind_varies_;
};

struct OutputRuns {
  Output numbers;
  Output words;
  Output wordings;

  void add_run(Contents contents);
};

struct OutputDifference {
  /// If these are not equal, nothing is compared.
  std::size_t count = 0;
  std::size_t reference_count = 0;
  /// Whether either of them varies between runs in one mode. Then nothing is compared either.
  bool count_varies = false;
  /// Numbers that vary between runs in one mode, as a clock's do, are left out, unless the mode
  /// decides their kind.
  std::int64_t unsteady = 0;
  Difference difference;

  /// The number that moved farthest, counted from 1.
  struct Worst {
    std::size_t place;
    double value, reference;
  };
  std::optional<Worst> worst;
  /// Whether more of the text changed than those numbers explain.
  bool text_differs = false;
  /// Whether the number of words varies between runs in one mode. Then they are not compared.
  bool text_varies = false;
};

[[nodiscard]] OutputDifference compare(const Output& output, const Output& reference);
[[nodiscard]] OutputDifference compare(const OutputRuns& output, const OutputRuns& reference);

}  // namespace fpmath::trace
