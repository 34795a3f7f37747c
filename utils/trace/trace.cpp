#include "fpmath/utils/trace/trace.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/trace/replayed_input.h"

namespace fpmath::trace {
namespace {

bool was_interrupted(Ending ending) {
  return ending.signal == SIGINT || ending.signal == SIGTERM || ending.signal == SIGQUIT ||
         ending.signal == SIGHUP;
}

void add_notes(std::vector<Note>& notes, const std::vector<Note>& more) {
  for (const Note& note : more) {
    const auto same = [&](const Note& old) {
      return old.program == note.program && old.kind == note.kind;
    };
    if (std::ranges::none_of(notes, same)) notes.push_back(note);
  }
}

/// Dates each file back a little, so that a write shows even within one tick of the file system's
/// clock, and returns those dates.
std::vector<std::filesystem::file_time_type> write_times(const std::vector<OutputName>& files) {
  std::vector<std::filesystem::file_time_type> times;
  for (const OutputName& file : files) {
    std::error_code absent;
    const auto time = std::filesystem::last_write_time(file.path, absent);
    if (!absent) {
      std::filesystem::last_write_time(file.path, time - std::chrono::microseconds(1), absent);
    }
    times.push_back(std::filesystem::last_write_time(file.path, absent));
  }
  return times;
}

/// One untraced run, whose numbers are added to `outputs`.
Timed run_in_mode(const Request& request, const Program& program, Denormals mode, int input,
                  std::vector<OutputRuns>& outputs, TraceResult& findings) {
  const SharedLog log({.set_mode = true, .mode = mode});
  const MemoryFile output;
  const MemoryFile errors;
  const auto before = write_times(request.files);
  const Timed timed = program.run(log, {input, output.descriptor(), errors.descriptor()});
  if (was_interrupted(timed.ending)) throw Error("the {} run was interrupted", name(mode));
  add_notes(findings.notes, notes_in(*log, program.path()));
  outputs[0].add_run(contents_of(output.content()));
  for (std::size_t i = 0; i < request.files.size(); ++i) {
    const OutputName& file = request.files[i];
    if (std::error_code absent; std::filesystem::last_write_time(file.path, absent) == before[i]) {
      throw Error("the {} run did not write '{}'", name(mode), file.path);
    }
    outputs[i + 1].add_run(contents_of_file(file));
  }
  return timed;
}

/// Equal outputs show nothing if the mode may not have been in force, and no outputs do if it is
/// known that it was not.
void require_modes_in_force(TraceResult& findings) {
  const auto worst = std::ranges::max_element(findings.notes, {}, &Note::mode);
  if (worst == findings.notes.end() || worst->mode == ModeInForce::yes) return;
  const bool is_unsure = worst->mode == ModeInForce::unsure;
  const auto shows_effect = [](const ModeRuns& run) {
    return std::ranges::any_of(run.differences, [](const OutputDifference& output) {
      return output.difference.differing > 0;
    });
  };
  if (is_unsure && std::ranges::any_of(findings.runs, shows_effect)) return;
  for (ModeRuns& run : findings.runs) run.differences.clear();
  throw Error("{}the mode was not in force throughout '{}'",
              is_unsure ? "no number is seen to differ, but it may be that " : "", worst->program);
}

void compare_modes(const Request& request, const Program& program, ReplayedInput& input,
                   TraceResult& findings) {
  if (was_interrupted(findings.traced.ending)) throw Error("the program was interrupted");
  for (const Note& note : findings.notes) {
    if (note.mode == ModeInForce::never)
      throw Error("the mode of '{}' cannot be set", note.program);
  }
  std::vector<ModeRuns> runs;
  runs.reserve(request.modes.size());
  for (const Denormals mode : request.modes)
    runs.push_back({mode, findings.traced.ending, {}, {}, {}});
  std::vector outputs(runs.size(), std::vector<OutputRuns>(1 + request.files.size()));
  double seconds = 0;
  double without_core = 0;
  for (int turn = 0; wants_another_turn(turn, seconds, request.turns); ++turn) {
    // Backwards, so that the files which remain are the first mode's.
    for (std::size_t k = runs.size(); k-- > 0;) {
      const Timed timed =
          run_in_mode(request, program, runs[k].mode, input.again(), outputs[k], findings);
      if (runs[k].ending == findings.traced.ending) runs[k].ending = timed.ending;
      runs[k].seconds.push_back(timed.seconds);
      seconds += timed.seconds;
      without_core += timed.without_core;
    }
  }
  for (std::size_t k = 1; k < runs.size(); ++k) {
    if (runs[k].ending == runs[0].ending) {
      runs[k].slowdown = ratio_of(runs[0].seconds, runs[k].seconds);
    }
    for (std::size_t i = 0; i < outputs[k].size(); ++i) {
      runs[k].differences.push_back(compare(outputs[k][i], outputs[0][i]));
    }
  }
  findings.runs = std::move(runs);
  findings.busy = busy_warning(without_core, seconds);
  require_modes_in_force(findings);
}

}  // namespace

bool TraceResult::has_gaps() const { return std::ranges::any_of(notes, &Note::hides_events); }

TraceResult conduct(const Request& request) {
  for (const Denormals mode : request.modes) {
    if (!cpu_supports(mode)) throw Error("this processor has no {} mode", name(mode));
  }
  const Program program(request.command);
  Orders orders = request.orders;
  orders.set_mode = !request.modes.empty();
  if (orders.set_mode) orders.mode = request.modes.front();
  const SharedLog log(orders);
  std::optional<ReplayedInput> input;
  if (request.modes.size() > 1) input.emplace();

  TraceResult findings;
  findings.traced = program.run(log, {.input = input ? input->first() : -1,
                                      .output = request.divert_output ? STDERR_FILENO : -1});
  findings.notes = notes_in(*log, program.path());
  findings.runs = {{orders.mode, findings.traced.ending, {findings.traced.seconds}, {}, {}}};
  try {
    if (input) compare_modes(request, program, *input, findings);
  } catch (const Error& error) {
    findings.failure = error.what();
  }
  findings.sites = sites_in(*log);
  return findings;
}

}  // namespace fpmath::trace
