// What a log says once its program has ended.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/utils/trace/log.h"
#include "fpmath/utils/trace/symbols.h"

namespace fpmath::trace {

/// All instructions of one line, or of one symbol, with one kind of event.
struct SourceSite {
  Location location;
  Event event = Event::none;
  /// For a site in a library: the nearest named caller outside it, at its first event.
  std::optional<Location> caller;
  std::uint64_t seen = 0;
  /// With those that sampling passed over; and that over the events of all sites.
  double events = 0;
  double share = 0;
  /// From 1, in the order of the sites' first events.
  int order = 0;
  /// Whether events of its kind were sampled, so that `seen` may not be all.
  bool estimated = false;
};

/// Whether the denormal mode that was asked for is in force, from the best case to the worst.
enum class ModeInForce { yes, unsure, not_always, never };

/// Something that limits what the trace can say of a program.
struct Note {
  std::string program;
  /// For scripts: "cannot_preload", "takes_traps" and so on.
  std::string kind;
  std::string text;
  /// Whether events may have gone unseen for it.
  bool hides_events = false;
  ModeInForce mode = ModeInForce::yes;
};

struct Sites {
  /// The commonest first.
  std::vector<SourceSite> sites;
  std::uint64_t processes = 0;
  std::uint64_t threads = 0;
  /// Whether the samplers never rested.
  bool counted = true;
  std::uint64_t windows = 0;
  /// Two standard errors of a share of one half; 1 if there were too few windows to tell.
  double margin = 0;
};

[[nodiscard]] Sites sites_in(const Log& log);

/// `program` is the file that was run.
[[nodiscard]] std::vector<Note> notes_in(const Log& log, const std::string& program);

}  // namespace fpmath::trace
