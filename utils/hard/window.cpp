#include "fpmath/utils/hard/window.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fpmath/utils/hard/residue_model.h"
#include "fpmath/utils/oracle/proof/progression_series.h"

namespace fpmath::inline hard {
namespace {

constexpr double call_seconds = 3e-6;
constexpr double model_seconds = 40e-6;
/// So few inputs go straight to MPFR.
constexpr UInt128 smallest_piece = 32;
/// The cases that a job keeps, if no hardness is asked for.
constexpr std::size_t hardest_kept = 8;

int bits_of(UInt128 count) { return bit_width(count) - 1; }

class WindowWalk {
 public:
  WindowWalk(const HardGoal& goal, double nominal_seconds, bool rehearsal,
             std::size_t scans_at_once = 1)
      : goal_(goal),
        curve_(goal.curve),
        dense_bits_(goal.bits > 0 ? goal.bits : curve_.result_format().precision),
        allowed_(nominal_seconds),
        rehearsal_(rehearsal),
        scans_at_once_(scans_at_once) {}

  /// Examines the first inputs, and returns how many: all of them if `whole`. A piece that fails
  /// is halved, and the next one after a success may be twice as large.
  UInt128 go(const Progression& inputs, const Oscillation* turning, bool whole) {
    UInt128 done = 0;
    for (UInt128 size = inputs.count; done < inputs.count && !is_void_;) {
      if (!whole && !fresh_ && is_spent()) break;
      size = std::min(size, inputs.count - done);
      const double before = found_.nominal_seconds;
      const Step step = try_piece({inputs.at(done), size, inputs.stride}, turning);
      if (step.covered > 0) {
        done += step.covered;
        fresh_ = false;
        const auto covered = static_cast<double>(step.covered);
        outlook_ = {(found_.nominal_seconds - before) / covered, step.scanning_seconds / covered,
                    step.listed ? std::ldexp(2, -dense_bits_) : 0};
      }
      size = std::max(step.next_size, smallest_piece);
    }
    return done;
  }

  /// Runs the scans that wait, and gives their hits to MPFR. Returns false if there are too many.
  bool finish_scans() {
    if (scans_.empty()) return true;
    Hits hits = goal_.scanner(std::exchange(scans_, {}));
    const std::vector<Scanned> scanned = std::exchange(scanned_, {});
    expected_hits_ = 0;
    if (!hits) {
      is_void_ = scans_at_once_ > 1;
      return false;
    }
    std::ranges::sort(*hits);
    for (const std::uint64_t hit : *hits) {
      const auto& [piece, bits] = scanned.at(hit / Scan::most_inputs);
      confirm(piece.at(hit % Scan::most_inputs), bits);
    }
    return true;
  }

  /// Whether hits were lost in pieces that already count as examined, so that `found` is of no use.
  /// It cannot happen with one scan at a time.
  [[nodiscard]] bool is_void() const { return is_void_; }
  [[nodiscard]] bool is_spent() const {
    return rehearsal_ || is_void_ || found_.nominal_seconds >= allowed_;
  }
  [[nodiscard]] HardFindings& found() { return found_; }
  [[nodiscard]] const Outlook& outlook() const { return outlook_; }

 private:
  struct Step {
    UInt128 covered;
    UInt128 next_size;
    /// Whether the inputs are hard by chance.
    bool listed = false;
    double scanning_seconds = 0;
  };

  /// What a scan's hits stand for.
  struct Scanned {
    Progression piece;
    int bits;
  };

  Step try_piece(const Progression& piece, const Oscillation* turning) {
    const UInt128 count = piece.count;
    if (count > 2 && turning == nullptr && settle_by_ends(piece)) return {count, 2 * count};
    if (count <= smallest_piece) {
      for (UInt128 i = 0; i < count; ++i) confirm(piece.at(i), goal_.bits);
      return {count, 2 * count, true};
    }

    found_.nominal_seconds += model_seconds;
    const ResidueModel model(curve_, piece, dense_bits_, turning);
    if (model.halvings() > 0) return {0, count >> model.halvings()};
    const Step done{count, model.has_room() ? 2 * count : count};
    using enum ResidueModel::Holds;
    if (model.holds() == overflows) found_.not_finite += count;
    if (model.holds() == all) found_.families.push_back(piece);
    if (model.holds() == runs) return {0, count / 2};
    if (model.holds() != some) return done;

    if (const int stride = model.slow_stride(); stride > 0) {
      for (int i = 0; i < stride; ++i)
        go({piece.at(i), (count - 1 - i) / stride + 1, piece.stride * stride}, turning,
           !rehearsal_);
      return done;
    }
    if (count > Scan::most_inputs) return {0, Scan::most_inputs};
    return scan(model, piece, done.next_size);
  }

  /// Scans as much of the piece as the work left and the room for hits allow.
  Step scan(const ResidueModel& model, const Progression& piece, UInt128 next_size) {
    const WrappedPolynomial polynomial = model.polynomial();
    auto count = static_cast<std::uint64_t>(piece.count);
    if (dense_bits_ < 40) count = std::min(count, std::uint64_t{1} << (dense_bits_ + 11));
    const double affordable =
        std::max(allowed_ - found_.nominal_seconds, 4 * model_seconds) /
        plan_scan(polynomial, count, model.band(dense_bits_)).nominal_seconds();
    if (affordable < 1)
      count = static_cast<std::uint64_t>(static_cast<double>(count) * affordable) + 1;
    for (;; count /= 4) {
      const int bits = goal_.bits > 0 ? goal_.bits : std::clamp(bits_of(count), 1, dense_bits_);
      const Scan plan = plan_scan(polynomial, count, model.band(bits));
      found_.nominal_seconds += plan.nominal_seconds();
      if (!rehearsal_ && !add_scan(plan, {piece, bits}) && !is_void_) continue;
      return {count, std::min(next_size, UInt128{4} * count), true, plan.nominal_seconds()};
    }
  }

  /// It waits for more while there is room for them and their hits. Returns as `finish_scans` does.
  bool add_scan(const Scan& plan, const Scanned& scanned) {
    scans_.push_back(plan);
    scanned_.push_back(scanned);
    expected_hits_ += static_cast<double>(plan.count) * static_cast<double>(plan.band) * 0x1p-63;
    const bool has_room = scans_.size() < scans_at_once_ && 8 * expected_hits_ < Scan::most_hits;
    return has_room || finish_scans();
  }

  void confirm(Ordinal x, int bits) {
    found_.nominal_seconds += call_seconds;
    if (!rehearsal_) found_.add(x, hardness_at(curve_, x, std::max(bits, 32)), bits);
  }

  /// Where the function is monotone, and both ends are in one place among the boundaries.
  bool settle_by_ends(const Progression& piece) {
    if (!curve_.is_monotone(piece.first, piece.last())) return false;
    found_.nominal_seconds += 2 * call_seconds;
    const FormatLayout& format = curve_.result_format();
    const auto first = curve_.value(piece.first, format.precision + dense_bits_ + 8);
    const auto last = curve_.value(piece.last(), format.precision + dense_bits_ + 8);
    if (!first || !last) return false;
    const Placement low = place(*first, format);
    const Placement high = place(*last, format);
    const bool both_nan = mpfr_nan_p(low.nearest.get()) && mpfr_nan_p(high.nearest.get());
    if (!both_nan && (mpfr_equal_p(low.nearest, high.nearest) == 0 || low.side != high.side))
      return false;
    if (low.hardness.kind == Hardness::Kind::not_finite) {
      found_.not_finite += piece.count;
    } else if (low.hardness.kind == Hardness::Kind::exact) {
      found_.add(piece.first, low.hardness, 0);
      found_.exact += piece.count - 1;
    } else if (std::min(low.hardness.bits, high.hardness.bits) >= dense_bits_) {
      found_.families.push_back(piece);
    } else if (std::max(low.hardness.bits, high.hardness.bits) >= dense_bits_) {
      return false;
    }
    return true;
  }

  const HardGoal& goal_;
  const Curve& curve_;
  /// The hardness that makes a family: the goal's, or else the precision.
  int dense_bits_;
  double allowed_;
  /// Only the cost of the first piece is wanted.
  bool rehearsal_;
  std::size_t scans_at_once_;
  std::vector<Scan> scans_;
  std::vector<Scanned> scanned_;
  double expected_hits_ = 0;
  bool is_void_ = false;
  /// Nothing is covered yet, so the job goes on although its time is spent.
  bool fresh_ = true;
  HardFindings found_;
  Outlook outlook_{};
};

/// A third of the bits go to the length of a progression, and two to its stride.
bool scatter(WindowWalk& walk, const Curve& curve, const Window& window) {
  const Oscillation* turning = turning_at(curve.operation(), curve.line().encoding(window.start));
  const UInt128 width = window.inputs.width();
  const int spacing = curve.spacing(window.start);
  if (!window.may_scatter || turning == nullptr || width < 1 << 30) return false;
  const int stride_bits = 2 * bits_of(width) / 3;
  const auto stride = static_cast<Ordinal>(resonant_stride(spacing, UInt128{1} << stride_bits));
  if (spacing < 3 - stride_bits || stride == 1) return false;
  // Jobs with other starts take other remainders modulo the stride, all but surely.
  Ordinal offset = (window.start - window.inputs.first) % stride;
  for (Ordinal taken = 0; taken < stride && (taken == 0 || !walk.is_spent()); ++taken) {
    const Progression inputs{window.inputs.first + offset, (width - offset) / stride + 1, stride};
    walk.found().scattered += walk.go(inputs, turning, false);
    offset = (offset + 1) % stride;
  }
  return true;
}

void cover(WindowWalk& walk, const Curve& curve, const Window& window) {
  if (scatter(walk, curve, window)) return;
  const auto go = [&](Ordinal first, Ordinal end) {
    const UInt128 done = walk.go({first, static_cast<UInt128>(end - first)}, nullptr, false);
    if (done > 0) walk.found().covered.push_back({first, done});
  };
  go(window.start, window.inputs.last + 1);
  go(window.inputs.first, window.start);
}

/// Where hits come so thick that gathered scans have too many, it starts again with single ones,
/// which can be cut short.
HardFindings findings_in(const HardGoal& goal, const Window& window, std::size_t scans_at_once) {
  WindowWalk walk(goal, window.nominal_seconds, false, scans_at_once);
  cover(walk, goal.curve, window);
  walk.finish_scans();
  return walk.is_void() ? findings_in(goal, window, 1) : std::move(walk.found());
}

}  // namespace

HardFindings examine(const HardGoal& goal, const Window& window) {
  HardFindings found = findings_in(goal, window, goal.scans_at_once);
  if (goal.bits == 0 && found.cases.size() > hardest_kept) {
    std::ranges::stable_sort(found.cases, std::greater(), &HardCase::bits);
    found.cases.resize(hardest_kept);
  }
  if (!goal.keeps_exact) found.thin_exact();
  found.tidy();
  return found;
}

Outlook outlook(const HardGoal& goal, const Window& window) {
  WindowWalk walk(goal, window.nominal_seconds, true);
  cover(walk, goal.curve, window);
  return walk.outlook();
}

}  // namespace fpmath::inline hard
