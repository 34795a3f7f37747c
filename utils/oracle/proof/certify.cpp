#include "fpmath/utils/oracle/proof/certify.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/certify_expression.h"
#include "fpmath/utils/oracle/proof/certify_oscillator.h"
#include "fpmath/utils/oracle/proof/taylor_model.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline oracle {
namespace {

/// Below this size, MPFR on each input is cheaper than one more attempt at a proof.
constexpr std::uint32_t smallest_block = 32;
/// The part of `stand_in_tolerance` that a polynomial's truncation may take, in ULPs.
constexpr double truncation_tolerance = 0x1p-25;
/// An expression's block of `smallest_hopeless` inputs or more is not halved if no block of
/// `probe_size` inputs can be proved at any of a few places in it.
constexpr std::uint32_t smallest_hopeless = 4096;
constexpr std::uint32_t probe_size = 256;

/// F is the format of the results.
template <Format F>
class Certifier {
 public:
  /// The arguments after the first are as in `others`.
  Certifier(const Operation& operation, const Input& others, std::span<const Mode> modes)
      : operation_(operation),
        others_(others),
        modes_(modes),
        expression_(operation.function->expression.get()),
        argument_(layout_of(operation.argument_type().format())),
        series_([&](const Series& x) { return operation.function->series(x, constants_); }) {
    for (int i = 1; i < operation.arity(); ++i)
      constants_.emplace_back(operation.argument_type(i).exact(others[i]));
  }

  /// The binade of the infinity and the NaNs is covered whole.
  std::vector<Block> cover_piece(Piece piece) && {
    const std::uint32_t size = 1U << argument_.fraction_width();
    FPMATH_ASSERT(std::has_single_bit(piece.count) && piece.count <= size &&
                  piece.first % piece.count == 0);
    const std::uint32_t first = piece.first / size * size;
    if (std::isfinite(value_of(first)) && std::isfinite(value_of(first + size - 1))) {
      cover(piece.first, piece.count);
    } else if (const auto nans = at_nans(first + 1)) {
      blocks_.push_back({{first, 1}});
      for (std::uint32_t count = 1; count < size; count *= 2) {
        blocks_.push_back(constant_block(span(first + count, count), *nans));
      }
    } else {
      blocks_.push_back({{first, size}});
    }
    return std::move(blocks_);
  }

 private:
  using Traits = FormatTraits<F>;

  [[nodiscard]] double value_of(std::uint32_t input) const {
    return operation_.argument_type().approximate(input);
  }
  [[nodiscard]] Real exact_at(std::uint32_t input, mpfr_prec_t precision) const {
    return exact_value(operation_, {input, others_[1], others_[2], others_[3]}, precision);
  }
  [[nodiscard]] double spacing_at(std::uint32_t input) const {
    const int binade = std::max(std::ilogb(value_of(input)), argument_.emin);
    return power_of_two(binade - argument_.fraction_width());
  }
  static double ulp_of(double magnitude) {
    return power_of_two(reference_of<F>(magnitude).exponent);
  }
  static Block span(std::uint32_t first, std::uint32_t count) {
    return {{first, count}, Block::Kind::mpfr, 0, 2.0 / count};
  }

  /// The stand-in for all NaNs of one sign, if they have one, and fill their binade.
  [[nodiscard]] std::optional<double> at_nans(std::uint32_t nan) const {
    if (!argument_.has_infinity) return std::nullopt;
    if (expression_ == nullptr) {
      const bool gives_nan = mpfr_nan_p(exact_at(nan, 8).get());
      return gives_nan ? std::optional(FPBits<double>::quiet_nan().value()) : std::nullopt;
    }
    const auto block = certify_expression(*expression_, span(nan, 2), value_of(nan), 0,
                                          layout_of(Traits::id), modes_);
    if (!block || block->kind != Block::Kind::constant) return std::nullopt;
    return block->value.coefficients[0];
  }

  void cover(std::uint32_t first, std::uint32_t count) {
    if (const std::optional<Block> block = prove(span(first, count))) {
      blocks_.push_back(*block);
      return;
    }
    const bool may_split = !is_hopeless({first, count});
    if (may_split && count > smallest_block) {
      cover(first, count / 2);
      cover(first + count / 2, count / 2);
    } else if (may_split && !blocks_.empty() && blocks_.back().kind == Block::Kind::mpfr) {
      blocks_.back().count += count;
    } else {
      blocks_.push_back({{first, count}});
    }
  }

  [[nodiscard]] std::optional<Block> prove(const Block& block) const {
    const double start = value_of(block.first);
    const double centre = value_of(block.first + block.count / 2);
    if (auto flat = expression_ != nullptr
                        ? certify_expression(*expression_, block, centre, centre - start,
                                             layout_of(Traits::id), modes_)
                        : by_its_ends(block)) {
      // In 8 bits, the errors that a far overflow allows lie on both sides of an edge of the
      // histogram. MPFR tells them apart if the inputs are few.
      const bool for_mpfr =
          flat->kind == Block::Kind::far_overflow && Traits::width <= 8 && argument_.width <= 16;
      return for_mpfr ? block : *flat;
    }
    const Oscillation& form = operation_.function->oscillation;
    const bool oscillates =
        std::abs(start) >= form.from && (start > 0 ? form.positive_sign : form.negative_sign) != 0;
    if (!oscillates) return by_series(block);
    // An oscillator's bounds are for results in the format of its arguments.
    if (operation_.argument_type() != operation_.result_type()) return by_series(block);
    return certify_oscillator(form, block, start, spacing_at(block.first), Traits::precision);
  }

  /// Whether halving the piece would find no proof.
  [[nodiscard]] bool is_hopeless(const Piece& piece) const {
    const bool converts = operation_.argument_type() != operation_.result_type();
    const bool is_always_provable = expression_ == nullptr && !converts && constants_.empty();
    if (is_always_provable || piece.count < smallest_hopeless) return false;
    const std::uint32_t probes = piece.count / probe_size;
    return std::ranges::none_of(
        std::array{probes / 3, probes - 1, 0U, probes / 7, probes * 5 / 7},
        [&](std::uint32_t probe) {
          return prove(span(piece.first + probe * probe_size, probe_size)).has_value();
        });
  }

  /// A constant block, if the function is monotone and the same verdicts hold at both ends.
  [[nodiscard]] std::optional<Block> by_its_ends(const Block& block) const {
    const auto [low, high] = std::minmax({value_of(block.first), value_of(block.last())});
    if (!operation_.function->is_monotone({low, high}, spacing_at(block.first)))
      return std::nullopt;
    const Real a = exact_at(block.first, 53);
    const Real b = exact_at(block.last(), 53);
    if (mpfr_nan_p(a.get()) && mpfr_nan_p(b.get()))
      return constant_block(block, mpfr_get_d(a, MPFR_RNDN));
    if (mpfr_signbit(a.get()) != mpfr_signbit(b.get())) return std::nullopt;
    // A value that was rounded to odd needs all its bits, so these are exact and equal.
    if (mpfr_equal_p(a, b) != 0 && mpfr_min_prec(a) <= Traits::precision &&
        (!mpfr_regular_p(a.get()) || std::abs(mpfr_get_exp(a.get())) < Traits::emax)) {
      return constant_block(block, mpfr_get_d(a, MPFR_RNDN));
    }
    if (!mpfr_regular_p(a.get()) || !mpfr_regular_p(b.get())) return std::nullopt;

    const double sign = mpfr_sgn(a.get());
    const mpfr_exp_t least = std::min(mpfr_get_exp(a.get()), mpfr_get_exp(b.get()));
    if (least > Traits::emax + far_overflow_binades) {
      const bool saturated = least == mpfr_get_emax() && mpfr_equal_p(a, b) != 0;
      return far_overflow_block(block, sign, saturated, layout_of(Traits::id));
    }

    const Reference<F> at_first = reference_of<F>(a);
    const Reference<F> at_last = reference_of<F>(b);
    const bool same_side = at_first.exponent == at_last.exponent &&
                           at_first.halves == at_last.halves &&
                           at_first.whole_halves() == at_last.whole_halves() &&
                           at_first.offset != 0 && at_last.offset != 0;
    if (!same_side || std::abs(at_first.offset - at_last.offset) > flat_tolerance)
      return std::nullopt;
    return constant_block(block, sign * std::max(std::abs(mpfr_get_d(a, MPFR_RNDN)), 0x1p-500));
  }

  [[nodiscard]] std::optional<Block> by_series(Block block) const {
    const double centre = value_of(block.first + block.count / 2);
    const double radius = centre - value_of(block.first);
    const TaylorModel model(series_, centre, radius, 96);
    const Ball range = model.range();
    if (!(range.upper() < 0x1p1000)) return std::nullopt;
    // Just below a power of two the ULP is half as large, and a stand-in may fall there although
    // no exact value does. The margin must hold in its ULPs too.
    const double ulp = ulp_of(range.lower());
    const double least_ulp = ulp_of(std::max(range.lower() - 2 * stand_in_tolerance * ulp, 0.0));
    block.kind = Block::Kind::polynomial;

    if (const auto line = as_line(model, centre, radius, ulp)) {
      block.value = *line;
      return block;
    }
    const std::optional<TaylorModel::Fit> fit = model.fit(truncation_tolerance * ulp);
    if (!fit || !(fit->error / least_ulp <= stand_in_tolerance)) return std::nullopt;
    block.value = fit->polynomial;
    // Strictly above the error, so that a stand-in at the margin is still decided.
    block.margin = std::nextafter(fit->error / least_ulp, 1.0);
    if (hugs_a_boundary(block, block.first) || hugs_a_boundary(block, block.last() - 1)) {
      return std::nullopt;
    }
    return block;
  }

  /// Where f(x) stays just to one side of ±x or ±x/2, as sin does for small x, no polynomial in
  /// binary64 could tell which side. The proof is done here, and the line is moved to that side.
  [[nodiscard]] std::optional<Polynomial> as_line(const TaylorModel& rough, double centre,
                                                  double radius, double ulp) const {
    const double ratio = rough.centre_value().nearest() / centre;
    const double slope = std::copysign(std::abs(ratio) < 0.75 ? 0.5 : 1, ratio);
    if (!(std::abs(ratio - slope) < 0x1p-20)) return std::nullopt;
    // The inputs must be on the results' grid.
    if (operation_.argument_type() != operation_.result_type()) return std::nullopt;

    TaylorModel model(series_, centre, radius, Ball::precision);
    model.subtract_line(slope * centre, slope * radius);
    const Ball gap = model.range();
    if (arb_contains_zero(gap.get()) != 0 || !(gap.upper() <= flat_tolerance * ulp)) {
      return std::nullopt;
    }
    // The line's values are multiples of half an ULP, and adding the nudge to them is exact.
    const double nudge = (arb_is_positive(gap.get()) != 0 ? nudge_ulps : -nudge_ulps) * ulp;
    if (ulp_of(std::abs(slope * centre)) > 4 * ulp) return std::nullopt;
    return Polynomial{1, {slope * centre + nudge, slope * radius}};
  }

  /// Whether the two inputs from `first` are both undecided. Then a whole stretch probably is,
  /// and a smaller block will do better. This affects only speed.
  static bool hugs_a_boundary(const Block& block, std::uint32_t first) {
    return !block.decides(reference_of<F>(block.stand_in(first))) &&
           !block.decides(reference_of<F>(block.stand_in(first + 1)));
  }

  const Operation& operation_;
  Input others_;
  /// The values of those.
  std::vector<Ball> constants_;
  std::span<const Mode> modes_;
  const Expression* expression_;
  FormatLayout argument_;
  std::function<Series(const Series&)> series_;
  std::vector<Block> blocks_;
};

}  // namespace

bool can_certify(const Operation& operation) {
  return operation.arity() == 1 && can_certify_pieces(operation);
}

bool can_certify_pieces(const Operation& operation) {
  const auto is_narrow = [](Type type) { return !type.is_integer() && type.width() <= 32; };
  return operation.function->series &&
         (operation.arity() == 1 || !operation.function->expression) &&
         is_narrow(operation.argument_type()) && is_narrow(operation.result_type());
}

std::vector<Block> certify_piece(const Operation& operation, const Input& first,
                                 std::uint32_t count, std::span<const Mode> modes) {
  return visit_format_of_width<4, 32>(operation.result_type().format(), [&]<Format F>(F) {
    return Certifier<F>(operation, first, modes)
        .cover_piece({static_cast<std::uint32_t>(first[0]), count});
  });
}

std::vector<Block> certify_binade(const Operation& operation, std::uint32_t binade,
                                  std::span<const Mode> modes) {
  const std::uint32_t size = 1U << layout_of(operation.argument_type().format()).fraction_width();
  return certify_piece(operation, {Encoding{binade} * size}, size, modes);
}

}  // namespace fpmath::inline oracle
