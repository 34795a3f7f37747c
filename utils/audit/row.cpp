#include "fpmath/utils/audit/row.h"

#include <algorithm>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/verdict/self_check.h"

namespace fpmath::inline audit {
namespace {

std::vector<Subtotal> by_binade(int shift, std::span<const Subtotal> parts) {
  std::vector<Subtotal> binades;
  for (const Subtotal& part : parts) {
    if (part.tally.judged() == 0) continue;
    if (binades.empty() || binades.back().first >> shift != part.first >> shift) {
      binades.push_back(part);
    } else {
      binades.back().last = std::max(binades.back().last, part.last);
      binades.back().tally.merge(part.tally);
    }
  }
  return binades;
}

/// Neighbouring parts of one sign that both break the limit make one interval.
std::vector<Subtotal> breach_intervals(Type argument, std::span<const Subtotal> parts) {
  std::vector<Subtotal> intervals;
  const Subtotal* previous = nullptr;
  for (const Subtotal& part : parts) {
    if (part.tally.breaches.count == 0) continue;
    if (previous == nullptr || previous->last + 1 < part.first ||
        (previous->first ^ part.first) >> (argument.width() - 1) != 0) {
      intervals.push_back({part.tally.breaches.first.input[0], 0, {}});
    }
    intervals.back().tally.merge(part.tally);
    intervals.back().first = intervals.back().tally.breaches.first.input[0];
    intervals.back().last = intervals.back().tally.last_breach;
    previous = &part;
  }
  return intervals;
}

/// Records in `row` whether the limit holds in `part`. That changes only at the ends of its pieces,
/// so it is enough to look around those and at the ends of the part. A part does not tell its
/// second arguments, so any ratio to the first counts as possible.
void note_limited_inputs(const Limit& limit, const NumberLine& line, const Subtotal& part,
                         Row& row) {
  const Ordinal first = std::min(line.ordinal(part.first), line.ordinal(part.last));
  const Ordinal last = std::max(line.ordinal(part.first), line.ordinal(part.last));
  std::vector<Ordinal> places{first, last};
  std::vector<double> ratios{0};
  for (const LimitPiece& piece : limit.pieces) {
    if (!piece.is_used()) break;
    for (const double end : {piece.low, piece.high}) {
      for (const int step : {-1, 0, 1}) {
        if (piece.by_ratio) ratios.push_back(end * (1 + step * 0x1p-40));
        places.push_back(std::clamp(line.round(end) + step, first, last));
      }
    }
  }
  for (const Ordinal place : places) {
    const double x = line.value(place);
    for (const double ratio : ratios) {
      const Limit own = limit.at(x, ratio * x);
      if (own.is_set()) row.has_limited_input = true;
      // OpenCL's edge rules alone leave the results of most inputs free.
      if (!own.bounds_error() && !own.correctly_rounded) row.has_unlimited_input = true;
    }
  }
}

/// Whether every result is right throughout the parts, as for `lrintf` of huge numbers. Then no
/// limit can fail there. Two results that are both right at one input show that it is open.
bool is_all_open(Judge& mpfr, std::span<const Subtotal> parts, Mode mode) {
  constexpr Encoding steps = 16;
  return std::ranges::all_of(parts, [&](const Subtotal& part) {
    for (Encoding step = 0; step <= steps && part.tally.inputs() > 0; ++step) {
      const Encoding width = part.last - part.first;
      const Input input{part.first + width / steps * step + width % steps * step / steps};
      for (const Encoding result : {0, 1}) {
        const Verdict verdict = mpfr.verdict(input, result, mode);
        if (verdict.undecided || verdict.outcome != Outcome::correct) return false;
      }
    }
    return true;
  });
}

}  // namespace

double Row::mean_of(Int128 sum) const {
  const std::uint64_t finite = tally.judged() - tally.histogram.back();
  return finite == 0 ? 0 : static_cast<double>(sum) * Measures::unit / static_cast<double>(finite);
}

int binade_group_shift(Type argument) {
  if (argument.is_integer()) return argument.width() - 1;
  return std::max(layout_of(argument.format()).fraction_width(), argument.width() - 9);
}

void summarise(const Trial& trial, std::span<const Subtotal> parts, bool with_binades, Row& row) {
  const Type argument = trial.operation().argument_type();
  row.has_limited_input = trial.limit.is_set() && !trial.limit.restricted;
  for (const Subtotal& part : parts) {
    row.tally.merge(part.tally);
    if (trial.limit.restricted && part.tally.inputs() > 0)
      note_limited_inputs(trial.limit, NumberLine(argument), part, row);
  }
  if (row.tally.judged() == 0) return;
  if (with_binades) row.binades = by_binade(binade_group_shift(argument), parts);
  row.breaches = breach_intervals(argument, parts);

  SelfCheck self_check(trial.operation(), trial.limit);
  const Mode mode = trial.effective(row.mode);
  if (row.has_limited_input && trial.operation().arity() == 1 && row.tally.misrounded() == 0 &&
      is_all_open(self_check.mpfr(), parts, mode)) {
    row.has_limited_input = false;
    row.has_unlimited_input = true;
  }
  const auto confirm = [&](Tally& tally) {
    tally.worst.error = self_check.confirm_worst(tally, mode);
  };
  const auto confirm_as = [&](Worst& worst, double (Verdict::*figure)() const) {
    if (worst.error < 0) worst.at = row.tally.worst.at;
    worst.error =
        (self_check.mpfr().precise_verdict(worst.at.input, worst.at.result, mode).*figure)();
  };
  confirm_as(row.tally.measures.absolute, &Verdict::absolute);
  confirm_as(row.tally.measures.relative, &Verdict::relative);
  self_check.confirm_examples(row.tally, mode);
  confirm(row.tally);
  for (Subtotal& binade : row.binades) confirm(binade.tally);
  for (Subtotal& interval : row.breaches) confirm(interval.tally);
  row.correct = self_check.mpfr().correct(row.tally.worst.at.input, row.mode.rounding);
}

std::pair<std::string, std::string> bounds_of(const Operation& operation, const Subtotal& part) {
  const Type type = operation.argument_type();
  const bool descends = !type.is_integer() && part.first >> (type.width() - 1) != 0;
  return {type.text(descends ? part.last : part.first),
          type.text(descends ? part.first : part.last)};
}

}  // namespace fpmath::inline audit
