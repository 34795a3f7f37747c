#include "fpmath/utils/subject/program/program_subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "fpmath/utils/subject/array_lengths.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/worker/culprit.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {
namespace {

/// Where a batch is cut, so that a program meets short arrays, and long ones with every remainder.
/// It depends on the batch alone: a tail's results may differ from the rest, and runs must agree.
std::array<std::size_t, 3> ends_of_parts(const Signature& signature, const Batch& batch,
                                         bool is_full) {
  if (batch.count == 0) return {};
  Random random = random_for(signature, batch);
  const std::size_t tail = random_length(random, 0, 13) % batch.count;
  // A short batch may be the only one, so one of its parts is always odd.
  const std::size_t head = !is_full && batch.count % 2 == 0 && tail % 2 == 0 ? 1 : 0;
  return {head, batch.count - tail, batch.count};
}

Abilities abilities_of(const Operation& operation, const protocol::Description& description) {
  constexpr std::size_t widest_vector = 64;
  const auto is_offered = [&]<typename Kind>(Kind mode) {
    return mode == Kind{} || description.offers(name(mode));
  };
  return {
      .lanes = description.offers("vector") ? widest_vector / operation.argument_type().bytes() : 1,
      .batch_size = Connection::most_calls(operation.signature),
      .roundings = which_of(all_roundings, is_offered),
      .denormals = which_of(all_denormals, is_offered)};
}

constexpr const char* change_of_modes = "changes the floating-point modes";

/// Adds the signals of the calls from number `first` on to those of their runs.
void add_to_runs(const SignalColumn& column, std::size_t first, std::span<const Raised> calls) {
  for (const Raised call : calls) {
    Raised& run = column.entries[first++ / column.run];
    run.flags |= call.flags & (column.watched | Raised::changed_modes);
    if (call.error_number != 0) run.error_number = call.error_number;
  }
}

}  // namespace

ProgramSubject::ProgramSubject(const Operation& operation, SubjectInfo info,
                               ProgramFunction function)
    : Subject(operation, std::move(info), abilities_of(operation, function.description)),
      function_(std::move(function)),
      alone_(function_.description.offers("alone")),
      has_signals_(function_.description.offers_signals()),
      length_(std::min<std::size_t>(1024, function_.longest_call)) {}

void ProgramSubject::select_in(const Connections::Lease& connection) const {
  if (connection->select(function_.selection).value("build") !=
      function_.description.value("build"))
    throw Error("{} has changed since it was first loaded", info().library);
}

void ProgramSubject::note_opened(const Connections::Lease& connection) const {
  for (const std::string& path : connection->take_opened()) {
    const std::scoped_lock lock(mutex_);
    std::error_code absent;
    if (!opened_.contains(path) && std::filesystem::is_regular_file(path, absent))
      opened_.emplace(path, build_id_of(path));
  }
}

Dependencies ProgramSubject::opened() const {
  const std::scoped_lock lock(mutex_);
  return opened_;
}

SideEffects ProgramSubject::side_effects() const {
  const std::scoped_lock lock(mutex_);
  if (!changing_input_) return {};
  return {{*changing_input_, SideEffect::change_of_mode,
           fmt::format("{} {}, and does not restore that", operation().call(*changing_input_),
                       change_of_modes)}};
}

void ProgramSubject::note_change(const Input& input, Mode mode) const {
  const std::scoped_lock lock(mutex_);
  if (changing_input_ && *changing_input_ <= input) return;
  changing_input_ = input;
  mode_of_change_ = mode;
}

bool ProgramSubject::has_changed_modes(const Input& input, Mode mode) const {
  const std::scoped_lock lock(mutex_);
  return changing_input_ == input && mode_of_change_ == mode;
}

std::span<const Raised> ProgramSubject::request(const Connections::Lease& connection,
                                                const Batch& part, Mode mode,
                                                std::optional<Signals> before) const {
  const Signature& signature = operation().signature;
  select_in(connection);
  std::span<const Raised> raised;
  // After a change of modes the calls are repeated, since watched ones each start in the right
  // mode.
  const bool left_other_modes = !before && connection->call(signature, part, mode);
  if (before || left_other_modes)
    raised = connection->watched_call(signature, part, mode, before.value_or(Signals{}));
  note_opened(connection);

  bool is_placed = false;
  for (std::size_t i = 0; i < raised.size(); ++i) {
    if ((raised[i].flags & Raised::changed_modes) == 0) continue;
    note_change(input_at(signature, part, i), mode);
    is_placed = true;
  }
  if (left_other_modes && !is_placed) note_change(input_at(signature, part, 0), mode);
  return before ? raised : std::span<const Raised>{};
}

void ProgramSubject::call(const Batch& batch, Mode mode) const {
  constexpr double quick_seconds = 0.02;
  const Signature& signature = operation().signature;
  const Connections::Lease connection = function_.connections->take(alone_);
  const auto call_or_blame = [&](const Batch& part, std::optional<Signals> before) {
    try {
      return request(connection, part, mode, before);
    } catch (const WorkerFailure& failure) {
      name_culprit(signature, part, mode, failure.what(),
                   [&](const Batch& smaller) { request(connection, smaller, mode, before); });
    }
  };
  std::optional<Signals> before;
  if (has_signals_ && batch.signals.entries != nullptr) {
    before.emplace();
    std::fill_n(batch.signals.entries, batch.signals.entries_for(batch.count), Raised{});
  }
  const std::size_t longest = std::min(batch_size(), function_.longest_call);
  const auto start = std::chrono::steady_clock::now();
  const auto ends = ends_of_parts(signature, batch, batch.count >= batch_size());
  for (std::size_t done = 0; done < batch.count;) {
    const std::size_t length = length_;
    const std::size_t end = *std::ranges::upper_bound(ends, done);
    const Batch part = part_of(signature, batch, done, std::min(length, end - done));
    const double seconds =
        seconds_of([&] { add_to_runs(batch.signals, done, call_or_blame(part, before)); });
    if (seconds < quick_seconds && part.count == length) length_ = std::min(2 * length, longest);
    done += part.count;
  }
  try_more_lengths(signature, batch, start, [&](const Batch& array) {
    for (std::size_t done = 0; done < array.count; done += longest)
      call_or_blame(part_of(signature, array, done, std::min(longest, array.count - done)), {});
  });
}

Observation ProgramSubject::observe(const Input& input, Mode mode, Signals before) const {
  if (!has_signals_) return Subject::observe(input, mode, before);
  const Columns columns(operation().signature, {&input, 1});
  const Connections::Lease connection = function_.connections->take(alone_);
  try {
    const Raised left = request(connection, columns.batch(), mode, before).front();
    const Output output = output_at(operation().signature, columns.batch(), 0);
    const bool changes =
        (left.flags & Raised::changed_modes) != 0 || has_changed_modes(input, mode);
    return {.result = output[operation().result_index()],
            .output = output,
            .on_cpu = true,
            .flags = left.flags & FE_ALL_EXCEPT,
            .error_number = left.error_number,
            .environment_change = changes ? change_of_modes : ""};
  } catch (const WorkerFailure& failure) {
    throw SubjectFailure(failure.what(), input, mode);
  }
}

void ProgramSubject::call_on_device(const protocol::DeviceCall& call, std::uint32_t count,
                                    Mode mode) const {
  const Connections::Lease connection = function_.connections->take(alone_);
  select_in(connection);
  connection->call_on_device(call, count, mode);
  note_opened(connection);
}

std::string ProgramSubject::reproducer(const Repeat& repeat) const {
  if (function_.reproducer) return function_.reproducer(*this, repeat);
  const Connections::Lease connection = function_.connections->take(alone_);
  try {
    select_in(connection);
    return connection->source(operation().signature, repeat.input, repeat.mode);
  } catch (const WorkerFailure& failure) {
    throw SubjectFailure(failure.what(), repeat.input, repeat.mode);
  }
}

bool has_flags(const Subject& subject) {
  const auto* program = dynamic_cast<const ProgramSubject*>(&subject.unwrapped());
  return program != nullptr ? program->function().description.offers("flags")
                            : subject.has_signals();
}

std::string emulator_of(const Subject& subject) {
  const auto* program = dynamic_cast<const ProgramSubject*>(&subject.unwrapped());
  return program != nullptr ? program->function().emulator : "";
}

}  // namespace fpmath::inline subject
