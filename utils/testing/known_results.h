// What makes a loop of matches over consecutive inputs quick.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>

#include "fpmath/utils/oracle/proof/block_finder.h"
#include "fpmath/utils/testing/mpfr_match.h"
#include "fpmath/utils/verdict/stand_ins.h"

namespace fpmath::testing::detail {

/// The correct results for a window of consecutive inputs, of a function of one number of at most
/// 32 bits. They come from the blocks that a sweep uses. A correct result matches at every
/// tolerance, so comparing bits is enough, and needs no change of the floating-point environment.
class KnownResults {
 public:
  /// If not, the result may still be correct.
  [[nodiscard]] bool is_correct(mpfr::Operation name, const Numbers& arguments,
                                const Numbers& results, Rounding rounding) const {
    if (name != name_ || !is_one(arguments, formats_[0]) || !is_one(results, formats_[1]))
      return false;
    const Window& window = windows_[static_cast<std::size_t>(rounding)];
    const std::uint32_t place = bits_of(arguments) - window.inputs.first;
    if (place >= window.inputs.count) return false;
    const std::uint32_t result = bits_of(results);
    return window.correct[place] == result ||
           (window.correct[place] == any_nan && (result & magnitude_mask_) >= least_nan_);
  }

  /// Is told each call that went to MPFR. Once many have been consecutive, it fills the window
  /// around the latest. It needs an `OracleScope`.
  void follow(mpfr::Operation name, const Operation& operation, const Numbers& arguments,
              Rounding rounding);

 private:
  /// No result has these encodings.
  static constexpr std::int64_t unknown = -1;
  static constexpr std::int64_t any_nan = -2;

  struct Window {
    Piece inputs;
    std::array<std::int64_t, stand_ins_at_once> correct;
  };

  [[nodiscard]] static bool is_one(const Numbers& numbers, FormatId format) {
    return numbers.all().size() == 1 && numbers.all()[0].format == format;
  }
  [[nodiscard]] static std::uint32_t bits_of(const Numbers& one) {
    const Number& number = one.all()[0];
    std::uint32_t bits = 0;
    if (number.bytes == sizeof bits) {
      std::memcpy(&bits, number.address, sizeof bits);
    } else {
      std::memcpy(&bits, number.address, number.bytes);
    }
    return bits;
  }

  template <Format F>
  void fill(const Block& block, Rounding rounding, Window& window);

  std::optional<mpfr::Operation> name_;
  /// Of the argument and the result.
  std::array<FormatId, 2> formats_{};
  std::uint32_t magnitude_mask_ = 0;
  std::uint32_t least_nan_ = 0;
  std::unique_ptr<const Operation> operation_;
  std::unique_ptr<BlockFinder> finder_;
  /// The latest input that was told, and how many in a row were at most a window apart.
  std::uint32_t latest_ = 0;
  std::uint64_t streak_ = 0;
  StandIns<float> stand_ins_{};
  /// By rounding mode.
  std::array<Window, all_roundings.size()> windows_{};
};

}  // namespace fpmath::testing::detail
