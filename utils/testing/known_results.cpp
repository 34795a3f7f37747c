#include "fpmath/utils/testing/known_results.h"

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath::testing::detail {
namespace {

/// A window costs as much as a few of MPFR's values, and a proof as much as some hundreds.
constexpr std::uint64_t least_streak = 256;
/// MPFR checks one result in so many windows.
constexpr std::uint64_t windows_for_one_check = 64;

}  // namespace

void KnownResults::follow(mpfr::Operation name, const Operation& operation,
                          const Numbers& arguments, Rounding rounding) {
  if (!can_certify(operation) || operation.function->reads_rounding ||
      operation.signature.results().size() != 1)
    return;
  const std::array formats{operation.argument_type().format(), operation.result_type().format()};
  if (name != name_ || formats != formats_) {
    name_ = name;
    formats_ = formats;
    const FormatLayout layout = layout_of(formats[1]);
    magnitude_mask_ = static_cast<std::uint32_t>(layout.sign_mask() - 1);
    least_nan_ = static_cast<std::uint32_t>(layout.infinity()) + (layout.has_infinity ? 1 : 0);
    operation_ = std::make_unique<const Operation>(operation);
    finder_ = std::make_unique<BlockFinder>(*operation_);
    streak_ = 0;
    for (Window& window : windows_) window.inputs = {};
  }
  const std::uint32_t input = bits_of(arguments);
  // Until windows are filled, only neighbours count. After that, a window may lie between two.
  const std::uint32_t reach = streak_ < least_streak ? 1 : stand_ins_at_once;
  streak_ = input - latest_ + reach <= 2 * reach ? streak_ + 1 : 0;
  latest_ = input;
  Window& window = windows_[static_cast<std::size_t>(rounding)];
  if (streak_ < least_streak || input - window.inputs.first < window.inputs.count) return;

  const Block& block = finder_->find({input}, Piece::max_size);
  if (block.kind == Block::Kind::mpfr) return;
  // Blocks are aligned to their size, so the window lies within this one.
  const std::uint32_t count = std::min<std::uint32_t>(block.count, stand_ins_at_once);
  window.inputs = {input - input % count, count};
  visit_format_of_width<4, 32>(formats[1], [&]<Format F>(F) { fill<F>(block, rounding, window); });
}

template <Format F>
void KnownResults::fill(const Block& block, Rounding rounding, Window& window) {
  const auto entry_for = [&](const std::optional<Reference<F>>& exact) -> std::int64_t {
    if (!exact) return unknown;
    const FPBits<F> correct = correct_result(*exact, rounding);
    return correct.is_nan() ? any_nan : std::int64_t{correct.bits()};
  };
  const auto [first, count] = window.inputs;
  stand_ins_.number_from(first, block.is_constant() ? 1 : count);
  stand_ins_.evaluate(block);
  for (std::uint32_t i = 0; i < stand_ins_.count; ++i)
    window.correct[i] = entry_for(stand_ins_.reference<F>(i));
  if (block.is_constant()) std::fill_n(&window.correct[1], count - 1, window.correct[0]);

  if (SelfCheck::sampled(first, windows_for_one_check) != 0) return;
  const auto place = static_cast<std::uint32_t>(SelfCheck::sampled(~first, count));
  if (window.correct[place] != unknown &&
      window.correct[place] != entry_for(exact_reference<F>(*operation_, {first + place}))) {
    window.inputs = {};
    throw InternalError("MPFR and the fast path differ at " + operation_->call({first + place}));
  }
}

}  // namespace fpmath::testing::detail
