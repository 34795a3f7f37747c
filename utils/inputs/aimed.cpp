#include "fpmath/utils/inputs/aimed.h"

#include <algorithm>

#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline inputs {
namespace {

class Aimer {
 public:
  Aimer(const Operation& operation, std::uint64_t seed)
      : operation_(operation),
        result_line_(operation.result_type().is_integer() ? operation.format
                                                          : operation.result_type()),
        result_(result_line_.info()),
        random_(seed) {
    for (int i = 0; i < operation.arity(); ++i) {
      lines_.emplace_back(operation.argument_type(i));
      domains_.push_back(domain_of(operation, i));
    }
  }

  Input related_arguments() {
    Input input{};
    // The argument that the others are related to, and the product of the numbers so far.
    Real first = any_number(0);
    Real product(precision, 1);
    bool is_first = true;
    for (int i = 0; i < operation_.arity(); ++i) {
      const NumberLine& line = lines_[i];
      Ordinal x = 0;
      if (line.type().is_integer()) {
        x = integer_for(first, domains_[i]);
      } else {
        x = line.round(is_first ? first : partner(i, first, product));
        if (chance(4)) x += between(-2, 2);
        x = std::clamp(x, line.finite().first, line.finite().last);
        if (std::exchange(is_first, false)) first = line.exact(x);
        mpfr_mul(product, product, line.exact(x), MPFR_RNDN);
      }
      input[i] = line.encoding(x);
    }
    return input;
  }

  /// Moves one argument to a place nearby where the result changes, and adds the inputs around it.
  void add_step(const Input& input, std::vector<Input>& inputs) {
    const auto i = static_cast<std::size_t>(between(0, operation_.arity() - 1));
    const NumberLine& line = lines_[i];
    const Rounding rounding = chance(4) ? Rounding::zero : Rounding::nearest;
    const Ordinal start = line.ordinal(input[i]);
    const int reach = between(0, std::min(line.info().precision + 2, line.type().width() - 2));
    // In binary128 the distance to the domain's end may not fit. The stretch then goes to that end.
    Stretch stretch{start, domains_[i].last};
    Ordinal room = 0;
    if (!__builtin_sub_overflow(stretch.last, start, &room))
      stretch.last = start + std::min(Ordinal{1} << reach, room);
    add_first_change(input, i, stretch, rounding, inputs);
  }

  /// Raises the first or the last argument from zero until the result changes. It is then tiny
  /// beside the others, so its neighbours move the value by far less than an ULP. In x * y + z, a y
  /// of 1.5 often makes x * y itself a tie, and one of 1 + ε meets an x of 1 - ε.
  void add_near_tie(std::vector<Input>& inputs) {
    const int last = operation_.arity() - 1;
    const int exponent = chance(2) ? between(-3, 3) : notable_exponent();
    Input input{};
    for (int i = 0; i <= last; ++i) {
      const NumberLine& line = lines_[i];
      const int scale = last == 2 && i < last ? exponent / 2 : exponent;
      Ordinal x = line.round(number(scale, std::min(line.info().precision, result_.precision)));
      if (last == 2 && i == 1) {
        x = line.round(number(scale, 1));
        x +=
            (x < 0 ? -1 : 1) * (chance(2) ? 1 : static_cast<Ordinal>(line.info().min_normal() / 2));
      }
      input[i] = line.encoding(std::clamp(x, line.finite().first, line.finite().last));
    }
    const int moving = chance(2) ? 0 : last;
    add_first_change(input, moving, {0, lines_[moving].finite().last}, Rounding::nearest, inputs);
  }

 private:
  static constexpr mpfr_prec_t precision = 256;

  /// Adds the inputs around a place in `stretch`, of argument `i`, where the rounded result stops
  /// being that of its start.
  void add_first_change(Input input, std::size_t i, Stretch stretch, Rounding rounding,
                        std::vector<Input>& inputs) {
    const NumberLine& line = lines_[i];
    const auto result_at = [&](Ordinal x) {
      input[i] = line.encoding(x);
      return result_line_.round(exact_value(operation_, input, result_.precision + 3, rounding),
                                rounding);
    };
    const Ordinal result = result_at(stretch.first);
    if (result_at(stretch.last) == result) return;
    const Ordinal last = bisect(stretch, [&](Ordinal x) { return result_at(x) == result; });
    for (Ordinal x = std::max(last - 1, domains_[i].first); x <= std::min(last + 2, stretch.last);
         ++x) {
      input[i] = line.encoding(x);
      inputs.push_back(input);
    }
  }

  bool chance(std::uint64_t one_in) { return random_.up_to(one_in - 1) == 0; }
  int between(int low, int high) { return low + static_cast<int>(random_.up_to(high - low)); }

  /// No expression makes two draws in an order that the compiler may choose.
  int moved(int from, int low, int high) { return from + between(low, high); }

  /// How many bits a significand gets. Short ones make exact results and ties.
  int bits_of(int argument) {
    const int all = lines_[argument].info().precision;
    return chance(2)   ? all
           : chance(2) ? between(1, 3)
                       : between(1, std::min(all, result_.precision + 2));
  }

  /// Where numbers become integers, integers overflow, or the result's format ends.
  int notable_exponent() {
    const int p = result_.precision;
    switch (random_.up_to(6)) {
      case 0: return between(-p - 2, p + 2);
      case 1: return moved(between(0, 3) * 32, -2, 0);
      case 2: return between(result_.emin - p - 1, result_.emin + 1);
      case 3: return between(result_.emax - 2, result_.emax + 1);
      case 4: return moved((chance(2) ? result_.emax : result_.emin) / 2, -p / 2, 2);
      case 5: return between(2, bit_width(result_.emax));
      default: return between(result_.emin, result_.emax);
    }
  }

  /// Of either sign, in the binade of 2^exponent.
  Real number(int exponent, int bits) {
    const Encoding fraction = chance(16) ? ~Encoding{0} : random_.wide_up_to(~Encoding{0});
    const Encoding kept = bits > 1 ? fraction >> (129 - bits) << (113 - bits) : 0;
    Real x(precision);
    Type(FormatId::binary128).set_exactly(x, Encoding{chance(2) ? 0x3fffU : 0xbfffU} << 112 | kept);
    mpfr_mul_2si(x.get(), x.get(), exponent, MPFR_RNDN);
    return x;
  }

  Real any_number(int argument) {
    const int bits = bits_of(argument);
    return number(chance(2) ? between(-3, 3) : notable_exponent(), bits);
  }

  /// Its exponent is that of `x` plus `low` to `high`.
  Real number_beside(const Real& x, int argument, int low, int high) {
    const int bits = bits_of(argument);
    return number(moved(exponent_of(x), low, high), bits);
  }

  static int exponent_of(const Real& x) {
    return mpfr_regular_p(x.get()) ? static_cast<int>(mpfr_get_exp(x.get())) - 1 : 0;
  }

  Real partner(int argument, const Real& first, const Real& product) {
    const int p = lines_[argument].info().precision;
    Real x = any_number(argument);
    switch (random_.up_to(7)) {
      case 0: mpfr_setsign(x.get(), product.get(), chance(2), MPFR_RNDN); break;
      case 1: return number_beside(product, argument, -2, 2);
      case 2: return number_beside(product, argument, -2 * p - 4, p + 2);
      case 3: return number(exponent_of(product) + result_.precision, bits_of(argument));
      case 4: mpfr_div(x, x, product, MPFR_RNDN); break;
      case 5: mpfr_div(x, product, x, MPFR_RNDN); break;
      case 6:
        mpfr_sqr(x, first, MPFR_RNDN);
        mpfr_ui_sub(x, 1, x, MPFR_RNDN);
        mpfr_abs(x.get(), x.get(), MPFR_RNDN);
        mpfr_sqrt(x, x, MPFR_RNDN);
        break;
      default: break;
    }
    return x;
  }

  /// Small, or at an end of the domain, or what scales `x` to a notable size or just holds it.
  Ordinal integer_for(const Real& x, Stretch domain) {
    Ordinal n = domain.at(random_.wide_up_to(domain.width()));
    if (domain.width() > 8 && !chance(8)) {
      n = chance(2)   ? notable_exponent() - exponent_of(x)
          : chance(2) ? between(-12, 12)
                      : exponent_of(x) + between(0, 3);
    }
    return domain.contains(n) ? n : domain.at(random_.wide_up_to(domain.width()));
  }

  const Operation& operation_;
  NumberLine result_line_;
  FormatLayout result_;
  Random random_;
  std::vector<NumberLine> lines_;
  std::vector<Stretch> domains_;
};

}  // namespace

std::size_t aimed_count(const Operation& operation) {
  return operation.function->is_exact() ? 20'000 : operation.arity() > 2 ? 200 : 1000;
}

std::vector<Input> aimed_inputs(const Operation& operation, std::size_t count, std::uint64_t seed) {
  Aimer aimer(operation, seed);
  std::vector<Input> inputs;
  for (std::size_t turn = 0; inputs.size() < count; ++turn) {
    inputs.push_back(aimer.related_arguments());
    if (operation.function->is_exact() && turn % 8 == 0) aimer.add_step(inputs.back(), inputs);
  }
  return inputs;
}

std::vector<Input> near_ties(const Operation& operation, std::size_t count) {
  if (operation.function->rules != CRules::exact || operation.arity() < 2 ||
      std::ranges::any_of(operation.signature.arguments(), &Type::is_integer)) {
    return {};
  }
  Aimer aimer(operation, 0);
  std::vector<Input> inputs;
  for (std::size_t turn = 0; turn < count; ++turn) aimer.add_near_tie(inputs);
  return inputs;
}

}  // namespace fpmath::inline inputs
