#include "fpmath/utils/diff/report/diff_report.h"

#include <fmt/format.h>

#include <algorithm>

namespace fpmath::diff {

bool DiffReport::fails(const DiffRow& row) const {
  const Counts& counts = row.tally.counts;
  return row.partial ||
         (no_worse ? counts[Effect::worse] + counts[Effect::undecided] : counts.total()) > 0;
}

std::vector<Event> DiffReport::events() const {
  const auto status_of_change = [&](bool is_loss) {
    return is_loss || !no_worse ? ExitStatus::limit_broken : ExitStatus::done;
  };
  std::vector<Event> all;
  for (const Diff& diff : diffs) {
    const std::string& function = diff.operation.name();
    if (diff.failure)
      all.push_back({function, "crash", diff.failure->what(), ExitStatus::subject_crashed});
    if (diff.interrupted)
      all.push_back({function, "interrupted", "the run was interrupted", ExitStatus::interrupted});
    const Both<SideEffects>& effects = diff.side_effects;
    const auto add_of_side = [&](std::size_t side, const char* kind, const std::string& text,
                                 ExitStatus status) {
      const std::string whole = fmt::format("{}: {}", side_names[side], text);
      if (std::ranges::count(all, whole, &Event::text) == 0)
        all.push_back({function, kind, whole, status});
    };
    for (std::size_t side = 0; side < 2; ++side) {
      // A mode that a call or the loading leaves behind changes the results of a program's other
      // code.
      for (const SideEffect& effect : effects[side]) {
        const bool alone =
            effect.changes_mode() &&
            std::ranges::count(effects[1 - side], effect.kind, &SideEffect::kind) == 0;
        add_of_side(side, "side_effect", effect.text,
                    alone ? status_of_change(side == 1) : ExitStatus::done);
      }
      const std::string& loading = diff.subjects[side].load_effect;
      if (loading.empty()) continue;
      const bool alone = loading != diff.subjects[1 - side].load_effect;
      add_of_side(side, "load_effect", "loading it " + loading,
                  alone ? status_of_change(side == 1) : ExitStatus::done);
    }
  }
  for (const auto& [function, library, vanished] : unmatched) {
    all.push_back({function, vanished ? "vanished" : "appeared",
                   fmt::format("{} has {}: it is only in {}", function,
                               vanished ? "vanished" : "appeared", library),
                   status_of_change(vanished)});
  }
  for (const auto& [function, library, cause] : left_out) {
    all.push_back({function, "not_judged",
                   fmt::format("{} of {} was not compared: {}", function, library, cause),
                   ExitStatus::bad_usage});
  }
  return all;
}

ExitStatus DiffReport::status() const {
  const std::vector<Event> all = events();
  const bool row_fails = std::ranges::any_of(diffs, [&](const Diff& diff) {
    return std::ranges::any_of(diff.rows, [&](const DiffRow& row) { return fails(row); });
  });
  using enum ExitStatus;
  for (const ExitStatus status : {subject_crashed, interrupted, limit_broken, bad_usage}) {
    if (std::ranges::count(all, status, &Event::status) > 0 ||
        (status == limit_broken && row_fails))
      return status;
  }
  return done;
}

}  // namespace fpmath::diff
