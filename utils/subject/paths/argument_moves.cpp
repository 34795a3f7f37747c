#include "fpmath/utils/subject/paths/argument_moves.h"

#include <array>

namespace fpmath::inline subject {
namespace {

/// `count` ones, of which there are fewer than 128.
UInt128 low_ones(std::uint64_t count) { return (UInt128{1} << count) - 1; }

}  // namespace

ArgumentMoves::ArgumentMoves(Type type, std::vector<Stretch> range)
    : line_(type),
      range_(std::move(range)),
      bits_(std::min(bit_width(distance_between(range_.front().first, range_.back().last)), 127)),
      fraction_bits_(type.is_integer() ? 0 : line_.info().fraction_width()),
      one_(type.is_integer() ? 1 : Ordinal{1 - line_.info().emin} << fraction_bits_) {}

const Stretch* ArgumentMoves::stretch_of(Ordinal x) const {
  const auto found = std::ranges::find_if(range_, [&](const Stretch& s) { return s.contains(x); });
  return found != range_.end() ? &*found : nullptr;
}

UInt128 ArgumentMoves::magnitude_of(Ordinal x) const {
  return static_cast<UInt128>(x < 0 && fraction_bits_ > 0 ? ~x : x);
}

Ordinal ArgumentMoves::with_magnitude(Ordinal x, UInt128 magnitude) const {
  return static_cast<Ordinal>(x < 0 && fraction_bits_ > 0 ? ~magnitude : magnitude);
}

Ordinal ArgumentMoves::whole(Ordinal x) const {
  if (fraction_bits_ == 0) return x;
  const UInt128 magnitude = magnitude_of(x);
  const Ordinal exponent = (static_cast<Ordinal>(magnitude) - one_) >> fraction_bits_;
  if (exponent >= fraction_bits_) return x;
  return with_magnitude(
      x, exponent < 0 ? 0 : magnitude & ~low_ones(fraction_bits_ - static_cast<int>(exponent)));
}

Ordinal ArgumentMoves::shifted(Ordinal x, std::uint32_t amount, bool up) const {
  if (fraction_bits_ == 0) return stepped(x, amount, up);
  if (!line_.finite().contains(x)) return x;
  Real sum(256);
  mpfr_add_si(sum.get(), line_.exact(x).get(), (up ? 1 : -1) * static_cast<long>(amount),
              MPFR_RNDN);
  return line_.round(sum);
}

std::optional<Ordinal> ArgumentMoves::replaced(Ordinal x, Ordinal from, Ordinal to) const {
  if (fraction_bits_ == 0) return x == from ? std::optional(to) : std::nullopt;
  for (const int low_bits : {0, line_.type().width() / 2}) {
    if (distance_between(from, 0) != magnitude_of(x) >> low_bits) continue;
    return with_magnitude(
        (from < 0) == (to < 0) ? x : ~x,
        distance_between(to, 0) << low_bits | (magnitude_of(x) & low_ones(low_bits)));
  }
  return std::nullopt;
}

Ordinal ArgumentMoves::fresh(Random& random) const {
  const Stretch& stretch = range_[random.up_to(range_.size() - 1)];
  const Ordinal sign = random.up_to(1) == 0 ? 0 : -1;
  const auto binades = [&](std::uint64_t most) {
    return random.wide_up_to(UInt128{1} << (fraction_bits_ + random.up_to(most)));
  };
  const UInt128 infinity = magnitude_of(line_.finite().last) + 1;
  const std::array<UInt128, 6> special{0,
                                       magnitude_of(one_),
                                       magnitude_of(one_),
                                       UInt128{1} << fraction_bits_,
                                       infinity,
                                       infinity + (UInt128{1} << fraction_bits_ >> 1)};
  const auto any_special = [&] {
    return with_magnitude(sign, special.at(random.up_to(special.size() - 1)));
  };
  Ordinal x = stretch.at(random.wide_up_to(stretch.width()));
  const Ordinal anywhere = x;
  switch (random.up_to(7)) {
    case 0: break;
    case 1: x = any_special(); break;
    case 2: x = near(any_special(), random); break;
    case 3: x = near(random.up_to(1) == 0 ? stretch.first : stretch.last, random); break;
    case 4: x = whole(stepped(one_, binades(6), true) ^ sign); break;
    default: {
      const bool up = random.up_to(1) == 0;
      x = stepped(one_, binades(7), up) ^ sign;
    }
  }
  return stretch_of(x) != nullptr ? x : anywhere;
}

Ordinal ArgumentMoves::near(Ordinal x, Random& random) const {
  // Half of the steps are of the size of a binade or so: the others hardly change a wide number.
  const int least = random.up_to(1) == 0 ? 0 : std::max(std::min(fraction_bits_, bits_) - 12, 0);
  const std::uint64_t scale = least + random.up_to(bits_ - least);
  UInt128 step = random.wide_up_to(low_ones(scale)) + 1;
  if (random.up_to(3) == 0) step = (step | UInt128{1} << scale >> 1) & ~(low_ones(scale) >> 4);
  const Ordinal moved = stepped(x, step, random.up_to(1) == 0);
  return whole(x) == x && random.up_to(1) == 0 ? whole(moved) : moved;
}

Ordinal ArgumentMoves::changed(Ordinal x, Random& random) const {
  const UInt128 end = low_ones(random.up_to(fraction_bits_ > 0 ? fraction_bits_ : bits_));
  switch (random.up_to(15)) {
    case 0: return ~x;
    case 1: return with_magnitude(x, magnitude_of(x) & ~end);
    case 2: return with_magnitude(x, magnitude_of(x) | end);
    case 3: {
      const UInt128 fraction = low_ones(fraction_bits_);
      return with_magnitude(
          x, (magnitude_of(fresh(random)) & ~fraction) | (magnitude_of(x) & fraction));
    }
    case 4:
    case 5:
    case 6:
    case 7:
    case 8: return fresh(random);
    default: return near(x, random);
  }
}

}  // namespace fpmath::inline subject
