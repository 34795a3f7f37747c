#include "fpmath/utils/trace/sites.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <functional>
#include <span>

#include "fpmath/utils/trace/executable.h"

namespace fpmath::trace {
namespace {

struct MarkWording {
  Mark mark;
  const char* kind;
  const char* text;
  bool hides_events;
  ModeInForce mode = ModeInForce::yes;
};

constexpr std::array mark_wordings{
    MarkWording{Mark::cannot_trap, "cannot_trap",
                "ran on a processor that cannot trap, or may not run code from memory that it "
                "wrote, so it was not traced",
                true},
    MarkWording{Mark::takes_traps, "takes_traps",
                "takes over the floating-point traps, so it was not traced from then on", true},
    MarkWording{Mark::masks_traps, "masks_traps",
                "turned the floating-point traps off, so some events may have gone unseen", true,
                ModeInForce::unsure},
    MarkWording{Mark::unknown_instruction, "unknown_instruction",
                "trapped in an unknown instruction, so it was not traced from then on", true},
    MarkWording{Mark::launched_without_agent, "cleared_environment",
                "was started without LD_PRELOAD, so it was not traced", true, ModeInForce::unsure},
    MarkWording{Mark::untraced_handler, "untraced_handler",
                "may have had events in a signal handler that could not be traced", true},
    MarkWording{Mark::library_thread, "library_thread",
                "has a thread of the C library's making call it back, which was not traced", true},
    MarkWording{Mark::own_signals, "own_signals",
                "sets up its signals without the C library, as Go does, so it was not traced",
                true},
    MarkWording{Mark::computes_in_handler, "computes_in_handler",
                "meets tiny numbers in a signal handler, which always starts in the mode ieee",
                false, ModeInForce::unsure},
    MarkWording{Mark::handles_signal, "handles_signal",
                "handles the signal SIGFPE itself; its handler got all that were not the trace's",
                false},
    MarkWording{Mark::sets_mode, "sets_mode",
                "sets a denormal mode of its own, in place of the one asked for", false,
                ModeInForce::not_always},
    MarkWording{Mark::flushes, "flushes", "flushes subnormals by itself", false},
};

std::string path_of(const Module& module) {
  const std::string path(module.path.data(), strnlen(module.path.data(), module.path.size()));
  return std::filesystem::path(path).lexically_normal();
}

std::optional<Location> caller_of(const Log& log, const Site& site, Symbols& symbols) {
  const std::size_t depth = std::min<std::size_t>(site.depth, site.callers.size());
  for (const Place& place : std::span(site.callers).first(depth)) {
    if (place.module == site.place.module) continue;
    Location location = symbols.locate(path_of(log.modules[place.module]), place.address);
    if (location.address == 0) return location;
  }
  return std::nullopt;
}

}  // namespace

Sites sites_in(const Log& log) {
  Symbols symbols;
  std::map<std::pair<Location, Event>, SourceSite> merged;
  double total = 0;
  double uninteresting = 0;
  log.sites.for_each([&](const Site& site) {
    const double events = static_cast<double>(site.seen) + site.unseen;
    (site.event == Event::none ? uninteresting : total) += events;
    if (site.event == Event::none || site.seen == 0) return;
    Location location = symbols.locate(path_of(log.modules[site.place.module]), site.place.address);
    SourceSite& source = merged[{location, site.event}];
    if (source.order == 0) {
      source = {std::move(location), site.event, caller_of(log, site, symbols)};
      source.order = static_cast<int>(merged.size());
      source.estimated =
          site.event >= Event::makes_nan ? log.sampled_specials : log.sampled_subnormals;
    }
    source.seen += site.seen;
    source.events += events;
  });

  Sites found{{}, log.processes, log.threads, log.sampling.rests == 0, log.sampling.windows};
  for (auto& [key, site] : merged) {
    site.share = site.events / total;
    found.sites.push_back(std::move(site));
  }
  std::ranges::stable_sort(found.sites, std::greater(), &SourceSite::events);
  if (!found.counted) {
    const double margin = std::sqrt(log.sampling.squares) / (total + uninteresting);
    found.margin = found.windows < 4 ? 1 : std::min(margin, 1.0);
  }
  return found;
}

std::vector<Note> notes_in(const Log& log, const std::string& program) {
  std::vector<Note> notes;
  const auto note_obstacle = [&](const std::string& path) {
    const std::optional<Obstacle> obstacle = obstacle_in(path);
    if (obstacle) {
      notes.push_back({path, "cannot_preload", obstacle->reason + ", so it was not traced", true,
                       ModeInForce::never});
    }
    return obstacle.has_value();
  };
  if (!note_obstacle(program) && log.processes == 0) {
    notes.push_back({program, "cannot_preload",
                     "did not load the trace's library, so it was not traced", true,
                     ModeInForce::never});
  }
  log.modules.for_each([&](const Module& module) {
    if (module.has(Mark::launched)) note_obstacle(path_of(module));
    for (const MarkWording& wording : mark_wordings) {
      if (!module.has(wording.mark)) continue;
      if (wording.mark == Mark::handles_signal && module.has(Mark::cannot_trap)) continue;
      notes.push_back(
          {path_of(module), wording.kind, wording.text, wording.hides_events, wording.mode});
    }
  });
  if (log.outlived) {
    notes.push_back(
        {program, "outlived", "left a process running, whose later events were not counted", true});
  } else if (log.awaited > 0 && std::ranges::none_of(notes, &Note::hides_events)) {
    notes.push_back({program, "not_followed",
                     "started a program that had not loaded the trace's library by the end", true,
                     ModeInForce::unsure});
  }
  log.modules.for_each([&](const Module& module) {
    if (!module.has(Mark::loaded) || !writes_control_register(path_of(module))) return;
    notes.push_back({path_of(module), "writes_control",
                     "has code that writes the control register, which can turn the traps and the "
                     "mode off unseen",
                     true, ModeInForce::unsure});
  });
  if (log.modules.full() || log.sites.full()) {
    notes.push_back({program, "too_many",
                     "has more than 4,096 files or 131,072 sites; later ones are left out", true});
  }
  return notes;
}

}  // namespace fpmath::trace
