#include "fpmath/utils/conform/demands.h"

#include <algorithm>

#include "fpmath/utils/conform/magnitude.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/observation.h"

namespace fpmath::inline conform {
namespace {

constexpr Demand anything{.may = FE_ALL_EXCEPT, .may_be_any = true};

constexpr int flag_if(bool condition, int flags) { return condition ? flags : 0; }

bool has_fraction(Type type, Encoding x) {
  const FormatLayout layout = layout_of(type.format());
  const Magnitude size(type, x);
  const int exponent = static_cast<int>(size.steps >> layout.fraction_width()) + layout.emin - 1;
  if (exponent < 0) return size.steps != 0;
  return size.is_finite() && exponent < layout.fraction_width() &&
         (size.steps & ((size.normal >> exponent) - 1)) != 0;
}

/// Gathers what a call's arguments and results call for.
class CallEvents {
 public:
  CallEvents(const Operation& operation, const Input& input)
      : operation_(operation),
        input_(input),
        ruling_(operation.ruling(input)),
        is_exact_(operation.function->is_exact()) {
    for (int i = 0; i < operation.arity(); ++i) {
      const Classes given = operation.argument_type(i).class_of(input[i]);
      if ((given & nans) != 0) ++nan_arguments_;
      if (given == signaling_nans) signaling_ = true;
      if ((given & (nans | infinities)) != 0) finite_ = false;
    }
  }

  void add(Type type, Encoding result, const ExactFacts& exact) {
    if (type.is_integer()) return add_integer(exact);
    const Magnitude got(type, result);
    ++(got.is_nan() ? nan_results_ : number_results_);
    if (ruling_.raises == Raises::at_the_ends) return add_step(got, {type, exact.correct});
    must_ |= flag_if(exact.nan && nan_arguments_ == 0, FE_INVALID) |
             flag_if(exact.infinite && finite_, FE_DIVBYZERO) | flag_if(exact.inexact, FE_INEXACT);

    // Near a threshold an inaccurate result may lie on either side, and the flags may follow it.
    const bool wrong = result != exact.correct && !exact.nan && !exact.infinite;
    const bool overflow = exact.overflows && (is_exact_ || got.infinite ||
                                              (exact.far_overflow && got.steps == got.largest));
    const bool at_the_top = !is_exact_ && exact.inexact && got.steps == got.largest;
    const bool underflow = exact.tiny && exact.inexact;
    // A tiny value underflows even if it rounds to the smallest normal number. Only an exact
    // operation can be sure to know that.
    const bool sure_underflow = exact.tiny_after_rounding && exact.inexact;
    must_ |= flag_if(overflow, FE_OVERFLOW) |
             flag_if(sure_underflow && (got.is_small() || (is_exact_ && !wrong)), FE_UNDERFLOW);
    ideally_ |= flag_if(sure_underflow && !wrong, FE_UNDERFLOW);
    may_ |= flag_if(exact.overflows || at_the_top || (wrong && got.infinite), FE_OVERFLOW) |
            flag_if(underflow || (result != exact.correct && got.is_small()), FE_UNDERFLOW) |
            flag_if(wrong && !is_exact_, FE_INEXACT);
    if (exact.tiny || (exact.inexact && got.steps == got.normal)) small_ = true;
  }

  [[nodiscard]] Demands demands(Rounding rounding) const {
    if (operation_.function->rules == CRules::quiet) return {};
    if (ruling_.raises == Raises::anything) return {anything, anything};
    // An implementation need not have signalling NaNs.
    if (signaling_) {
      Demand ideal = anything;
      ideal.must = flag_if(nan_results_ > 0, FE_INVALID);
      return {anything, ideal};
    }
    if (ruling_.raises == Raises::nothing) return {};

    Demand ideal = with_errno(flags());
    Demand required = ideal;
    ideal.must |= ideally_;
    if (!is_exact_) {
      required.must &= ~FE_INEXACT;
      required.may |= FE_INEXACT | FE_UNDERFLOW;
    }
    // C speaks of errno at an overflow only for the default rounding.
    if (rounding != Rounding::nearest && (ideal.must & (FE_INVALID | FE_DIVBYZERO)) == 0) {
      required.error_number = 0;
    }
    // Annex G lists invalid and divide-by-zero alone, and complex.h need not use errno.
    if (returns_complex(operation_)) required.must &= FE_INVALID | FE_DIVBYZERO;
    if (operation_.signature.parameters().front().complex) {
      required.error_number = ideal.error_number = 0;
      required.may_be_any = true;
    }
    return {required, ideal};
  }

 private:
  /// An integer that has no right value is an error only where it is the call's one result.
  void add_integer(const ExactFacts& exact) {
    if (operation_.signature.results().size() > 1 || !(exact.nan || exact.infinite)) return;
    must_ |= FE_INVALID;
    ruling_.errno_open = true;
  }

  /// The correct step says which flags are due. A wrong one may raise its own too.
  void add_step(const Magnitude& got, const Magnitude& correct) {
    if (nan_arguments_ > 0) return;
    const Magnitude from(operation_.argument_type(), input_[0]);
    const auto flags_at = [&](const Magnitude& to) {
      if (to.steps == from.steps) return 0;
      return flag_if(to.infinite, FE_OVERFLOW | FE_INEXACT) |
             flag_if(to.is_small(), FE_UNDERFLOW | FE_INEXACT);
    };
    must_ |= flags_at(correct);
    may_ |= flags_at(got);
  }

  [[nodiscard]] Demand flags() const {
    Demand demand{must_ | flag_if(ruling_.raises == Raises::invalid, FE_INVALID), may_};
    if (ruling_.raises == Raises::if_changed && (demand.must & FE_INVALID) == 0 &&
        has_fraction(operation_.argument_type(), input_[0])) {
      (operation_.function->rules == CRules::exact ? demand.must : demand.may) |= FE_INEXACT;
    }
    // Annex G makes invalid optional wherever one NaN gives two.
    const bool spreads = returns_complex(operation_) && nan_arguments_ == 1 && number_results_ == 0;
    demand.may |= demand.must | flag_if(ruling_.may_be_pole, FE_DIVBYZERO) |
                  flag_if(spreads || ruling_.raises == Raises::maybe_invalid, FE_INVALID);
    return demand;
  }

  [[nodiscard]] Demand with_errno(Demand demand) const {
    const bool is_open = ruling_.errno_open && (demand.must & (FE_INVALID | FE_DIVBYZERO)) != 0;
    demand.may_be_edom = is_open || (demand.may & FE_INVALID) != 0;
    demand.may_be_erange =
        is_open || small_ || (demand.may & (FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW)) != 0;
    if (is_open) return demand;
    if ((demand.must & (FE_DIVBYZERO | FE_OVERFLOW)) != 0) demand.error_number = ERANGE;
    if ((demand.must & FE_INVALID) != 0) demand.error_number = EDOM;
    return demand;
  }

  const Operation& operation_;
  const Input& input_;
  Ruling ruling_;
  bool is_exact_;
  int nan_arguments_ = 0;
  bool signaling_ = false;
  bool finite_ = true;
  int nan_results_ = 0;
  int number_results_ = 0;
  /// Whether a result is small enough for a range error, though it may be exact.
  bool small_ = false;
  int must_ = 0;
  int may_ = 0;
  /// What IEEE 754 asks for beyond `must_`.
  int ideally_ = 0;
};

}  // namespace

Demands demands_of(const Operation& operation, const Input& input, const Output& results,
                   std::span<const ExactFacts> facts, Rounding rounding) {
  CallEvents events(operation, input);
  for (std::size_t k = 0; k < facts.size(); ++k) {
    events.add(operation.signature.results()[k], results[k], facts[k]);
  }
  return events.demands(rounding);
}

std::string flag_rule(int flag, int flags) {
  return ((flags & flag) != 0 ? "spurious-" : "missing-") + flag_names(flag).front();
}

std::string_view errno_rule(int got, int wanted) {
  if (got == 0) return "missing-errno";
  return wanted != 0 ? "wrong-errno" : "spurious-errno";
}

bool returns_complex(const Operation& operation) {
  const auto& returned = operation.signature.returned();
  return returned && returned->complex;
}

}  // namespace fpmath::inline conform
