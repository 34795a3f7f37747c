#include "fpmath/utils/audit/sweep/exhaustive.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "fpmath/utils/audit/device_auditor.h"
#include "fpmath/utils/audit/exclusion.h"
#include "fpmath/utils/audit/sweep/far_overflow.h"
#include "fpmath/utils/audit/sweep/sweep.h"

namespace fpmath::inline audit {
namespace {

/// A device takes this many pieces at a time.
constexpr std::size_t pieces_in_device_job = 512;

/// Covers the first range with pieces that lie wholly inside or outside each of the others.
std::vector<Piece> cut_into_pieces(const NumberLine& line, std::span<const Range> ranges) {
  std::set<Encoding> starts;
  const Encoding size = std::min<Encoding>(Piece::max_size, line.info().min_normal());
  for (Encoding at = 0; at <= line.info().last_encoding() + 1; at += size) starts.insert(at);
  for (const Range& range : ranges) {
    for (const auto& [first, last] : range.stretches) {
      starts.insert(line.encoding(first) + (first < 0 ? 1 : 0));
      starts.insert(line.encoding(last) + (last < 0 ? 0 : 1));
    }
  }
  std::vector<Piece> pieces;
  for (auto at = starts.begin(); std::next(at) != starts.end(); ++at) {
    if (!ranges.front().contains(line.ordinal(*at))) continue;
    pieces.push_back(
        {static_cast<std::uint32_t>(*at), static_cast<std::uint32_t>(*std::next(at) - *at)});
  }
  return pieces;
}

class Exhaustive {
 public:
  explicit Exhaustive(const AuditContext& context)
      : context_(context),
        trial_(context.trial),
        line_(trial_.operation().format),
        ranges_(context.request.ranges.empty() ? named_ranges(trial_.operation())
                                               : context.request.ranges) {
    if (trial_.excluded) ranges_ = without(ranges_, *trial_.excluded, line_);
    pieces_ = cut_into_pieces(line_, ranges_);
  }

  void run() {
    std::optional<EnclosureTable> table;
    if (context_.request.oracle == Oracle::certified) {
      const Operation& operation = trial_.operation();
      table.emplace(operation, binades_of(operation.format, pieces_), context_.threads(),
                    trial_.modes);
    }
    tallies_ = sweep(pieces_, table ? &*table : nullptr, true);

    for (std::size_t mode = 0; mode < trial_.modes.size(); ++mode) {
      for (const Range& range : ranges_) {
        if (!guess_far_overflows(range, mode)) rank_far_overflows(range, mode);
      }
      for (const Range& range : ranges_) {
        Row row{range.name, describe(range, trial_.operation().format), Method::sweep,
                trial_.modes[mode]};
        summarise(trial_, parts_of(range, mode), &range == &ranges_.front(), row);
        row.partial = static_cast<double>(row.tally.inputs()) != range.size() ||
                      (row.tally.unranked > 0 && context_.scheduler.stopped());
        if (&range == &ranges_.front()) find_inaccurate(mode, table ? &*table : nullptr, row);
        context_.audit.rows.push_back(std::move(row));
      }
    }
  }

 private:
  /// For each piece, a tally for each mode. Those of a piece that was not reached are empty.
  std::vector<Tally> sweep(std::span<const Piece> pieces, const EnclosureTable* table,
                           bool shown) const {
    const auto* device = table != nullptr && !context_.request.is_judged_on_host()
                             ? trial_.subject.device_auditor()
                             : nullptr;
    const std::size_t group = device != nullptr ? pieces_in_device_job : 1;
    const auto pieces_of = [&](std::size_t job) {
      return pieces.subspan(job * group, std::min(group, pieces.size() - job * group));
    };
    std::vector<std::unique_ptr<Sweeper>> sweepers(context_.threads());
    const auto results = context_.scheduler.run<Tally>({
        .count = (pieces.size() + group - 1) / group,
        .key =
            [&](std::size_t job) {
              const auto some = pieces_of(job);
              return fmt::format("{} {:x}-{:x}/{}", table != nullptr ? "sweep" : "mpfr",
                                 some.front().first, some.back().last(), some.size());
            },
        .run =
            [&](std::size_t job, int thread) {
              if (!sweepers[thread]) {
                sweepers[thread] = device != nullptr
                                       ? device->sweeper(trial_, *table, context_.threads())
                                       : host_sweeper(trial_, table);
              }
              return sweepers[thread]->sweep(pieces_of(job));
            },
        .one_at_a_time = device != nullptr,
        .on_progress = [&](double done) { context_.progress.show(shown ? done : 0); },
        .repeats_calls = !shown,
    });

    std::vector<Tally> tallies(pieces.size() * trial_.modes.size());
    for (std::size_t job = 0; job < results.size(); ++job) {
      std::ranges::copy(results[job], &tallies[job * group * trial_.modes.size()]);
    }
    for (const Tally& tally : tallies) context_.audit.exact_calls += tally.exact_calls;
    return tallies;
  }

  /// The pieces of a binade are merged, unless they break the limit.
  [[nodiscard]] std::vector<Subtotal> parts_of(const Range& range, std::size_t mode) const {
    const int shift = binade_group_shift(line_.type());
    const auto is_plain = [](const Tally& one) {
      return one.judged() > 0 && one.breaches.count == 0;
    };
    std::vector<Subtotal> parts;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Piece piece = pieces_[i];
      if (!range.contains(line_.ordinal(piece.first))) continue;
      const Tally& tally = tallies_[i * trial_.modes.size() + mode];
      if (!parts.empty() && parts.back().first >> shift == piece.first >> shift &&
          is_plain(parts.back().tally) && is_plain(tally)) {
        parts.back().last = piece.last();
        parts.back().tally.merge(tally);
      } else {
        parts.push_back({piece.first, piece.last(), tally});
      }
    }
    return parts;
  }

  [[nodiscard]] double worst_in(const Range& range, std::size_t mode) const {
    double worst = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      if (range.contains(line_.ordinal(pieces_[i].first)))
        worst = std::max(worst, tallies_[i * trial_.modes.size() + mode].worst.error);
    }
    return worst;
  }

  /// At most 16 nearly equal parts.
  static std::vector<Piece> slices_of(Piece piece) {
    constexpr std::uint32_t slices = 16;
    std::vector<Piece> small;
    const std::uint32_t size = (piece.count + slices - 1) / slices;
    for (std::uint32_t done = 0; done < piece.count; done += size)
      small.push_back({piece.first + done, std::min(size, piece.count - done)});
    return small;
  }

  /// In a directed mode the largest error may be a correct result's, and then the row names no
  /// inaccurate one. This narrows down the lowest.
  void find_inaccurate(std::size_t mode, const EnclosureTable* table, Row& row) const {
    Finding& wanted = row.tally.of(Outcome::inaccurate);
    if (wanted.count == 0 || row.tally.worst.at.result != row.correct) return;
    const std::size_t modes = trial_.modes.size();
    std::vector<Piece> pieces = pieces_;
    std::vector<Tally> sliced;
    std::span<const Tally> tallies = tallies_;
    for (std::size_t i = 0; i < pieces.size();) {
      const Tally& tally = tallies[i * modes + mode];
      if (tally.of(Outcome::inaccurate).count == 0) {
        ++i;
      } else if (pieces[i].count == 1) {
        wanted.first = tally.worst.at;
        return;
      } else {
        pieces = slices_of(pieces[std::exchange(i, 0)]);
        // Like the checks of the worst cases, this is not counted in the sweep's cost.
        const std::uint64_t exact_calls = context_.audit.exact_calls;
        sliced = sweep(pieces, table, false);
        tallies = sliced;
        context_.audit.exact_calls = exact_calls;
      }
    }
  }

  /// No wrong result far beyond overflow can be notably worse than one with this error.
  [[nodiscard]] double near_the_most() const {
    const int precision = layout_of(trial_.operation().result_type().format()).precision;
    return power_of_two(precision) * (1 - 0x1p-21);
  }

  /// Whether guessing each piece's worst input has shown an error that is `near_the_most()`.
  bool guess_far_overflows(const Range& range, std::size_t mode) {
    const std::size_t modes = trial_.modes.size();
    if (worst_in(range, mode) >= near_the_most()) return true;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      Tally& tally = tallies_[i * modes + mode];
      if (tally.unranked == 0 || !range.contains(line_.ordinal(pieces_[i].first))) continue;
      const auto guess = likely_largest_significand(trial_.operation(), pieces_[i]);
      if (!guess || tally.unranked != pieces_[i].count) return false;
      tally.worst.merge(sweep(std::array{Piece{*guess, 1}}, nullptr, false)[mode].worst);
      if (tally.worst.error >= near_the_most()) return true;
    }
    return false;
  }

  /// A wrong result far beyond overflow is below 2^p ULPs off, by an amount that only MPFR can
  /// tell. This looks at such results until one is so near 2^p that none can be notably worse.
  void rank_far_overflows(const Range& range, std::size_t mode) {
    const double enough = near_the_most();
    const std::size_t modes = trial_.modes.size();
    double worst = worst_in(range, mode);

    for (std::size_t i = 0; i < pieces_.size() && worst < enough; ++i) {
      const Piece piece = pieces_[i];
      if (tallies_[i * modes + mode].unranked == 0 || !range.contains(line_.ordinal(piece.first))) {
        continue;
      }
      const std::vector<Tally> exact = sweep(slices_of(piece), nullptr, false);
      if (context_.scheduler.stopped()) return;
      for (std::size_t k = 0; k < exact.size(); ++k) {
        Tally& tally = tallies_[i * modes + k % modes];
        if (k < modes) tally.measures = {};
        tally.measures.merge(exact[k].measures);
        tally.worst.merge(exact[k].worst);
        tally.unranked = 0;
      }
      worst = std::max(worst, tallies_[i * modes + mode].worst.error);
    }
  }

  const AuditContext& context_;
  const Trial& trial_;
  NumberLine line_;
  std::vector<Range> ranges_;
  std::vector<Piece> pieces_;
  std::vector<Tally> tallies_;
};

}  // namespace

void audit_exhaustively(const AuditContext& context) { Exhaustive(context).run(); }

}  // namespace fpmath::inline audit
