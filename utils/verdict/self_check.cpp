#include "fpmath/utils/verdict/self_check.h"

#include <fmt/format.h>

#include "fpmath/utils/support/internal_error.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline verdict {
namespace {

/// Whether `error` is above `figure` by more than stand-ins can explain.
bool is_clearly_above(double error, double figure) {
  return error > figure * (1 + 0x1p-40) + 4 * stand_in_tolerance;
}

/// Far beyond overflow, a tally knows the size of an error only roughly.
bool has_sharp_figure(const Tally& tally, const Verdict& verdict) {
  return tally.unranked == 0 && verdict.size != 0;
}

}  // namespace

std::uint64_t SelfCheck::sampled(std::uint64_t seed, std::uint64_t count) {
  return Random(seed).up_to(count - 1);
}

void SelfCheck::check_job(const Tally& tally, const Case& sample, Mode mode) {
  if (tally.judged() == 0) return;
  // The sample may be one of the inputs that the tally could not judge.
  if (tally.undecided.count == 0)
    check_room(tally, sample, mpfr_->verdict(sample.input, sample.result, mode), mode);
  check_worst(tally, mpfr_->verdict(tally.worst.at.input, tally.worst.at.result, mode), mode);
}

double SelfCheck::confirm_worst(const Tally& tally, Mode mode) {
  const Verdict verdict = mpfr_->precise_verdict(tally.worst.at.input, tally.worst.at.result, mode);
  check_worst(tally, verdict, mode);
  return verdict.undecided ? tally.worst.error : verdict.error;
}

void SelfCheck::confirm_examples(const Tally& tally, Mode mode) {
  const auto confirm = [&](const Finding& finding, std::string_view claim, const auto& holds) {
    if (finding.count == 0 || finding.first == Case{}) return;
    const Verdict verdict = mpfr_->verdict(finding.first.input, finding.first.result, mode);
    if (!verdict.undecided && !holds(verdict)) fail(finding.first, verdict, mode, claim);
  };
  confirm(tally.breaches, "has it break the limit",
          [](const Verdict& verdict) { return verdict.breach == Breach::yes; });
  for (int i = 0; i < outcome_count; ++i) {
    const auto outcome = static_cast<Outcome>(i);
    confirm(tally.of(outcome), "has another outcome for it",
            [&](const Verdict& verdict) { return verdict.outcome == outcome; });
  }
}

void SelfCheck::check_worst(const Tally& tally, const Verdict& verdict, Mode mode) const {
  check_room(tally, tally.worst.at, verdict, mode);
  if (!verdict.undecided && has_sharp_figure(tally, verdict) &&
      is_clearly_above(tally.worst.error, verdict.error)) {
    fail(tally.worst.at, verdict, mode, fmt::format("gives it {} ULP", tally.worst.error));
  }
}

void SelfCheck::check_room(const Tally& tally, const Case& one, const Verdict& verdict,
                           Mode mode) const {
  if (verdict.undecided) return;
  const auto require = [&](bool holds, std::string_view claim) {
    if (!holds) fail(one, verdict, mode, claim);
  };
  const std::uint64_t correct =
      tally.judged() - tally.misrounded() - tally.of(Outcome::flushed).count;
  require((verdict.outcome == Outcome::correct ? correct : tally.of(verdict.outcome).count) > 0,
          "counts no such result");
  if (verdict.breach == Breach::yes) {
    require(tally.breaches.count > 0 && !one.precedes(tally.breaches.first),
            "has it within the limit");
  } else {
    require(tally.breaches.count < tally.judged(), "has it break the limit");
  }
  if (!has_sharp_figure(tally, verdict)) return;
  require(tally.histogram[bin_of(verdict.error)] > 0, "counts no error of that size");
  require(!is_clearly_above(verdict.error, tally.worst.error), "has no error that large");
}

void SelfCheck::fail(const Case& one, const Verdict& verdict, Mode mode,
                     std::string_view claim) const {
  throw InternalError(fmt::format(
      "{} gave {} (rounding {}, denormals {}), which MPFR finds {} and {} ULP off{}, but the tally "
      "{}; --oracle mpfr avoids the fast path",
      operation_.call(one.input), operation_.result_text(one.result), name(mode.rounding),
      name(mode.denormals), name(verdict.outcome), verdict.error,
      verdict.breach == Breach::yes ? ", beyond the limit" : "", claim));
}

}  // namespace fpmath::inline verdict
