#include "fpmath/utils/subject/program/program_subject.h"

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

}  // namespace

ProgramSubject::ProgramSubject(const Operation& operation, SubjectInfo info,
                               ProgramFunction function)
    : Subject(operation, std::move(info), abilities_of(operation, function.description)),
      function_(std::move(function)),
      alone_(function_.description.offers("alone")) {}

void ProgramSubject::select_in(const Connections::Lease& connection) const {
  if (connection->select(function_.selection).value("build") !=
      function_.description.value("build"))
    throw Error("{} has changed since it was first loaded", info().library);
}

void ProgramSubject::note_opened(const Connections::Lease& connection) const {
  for (const std::string& path : connection->take_opened()) {
    const std::scoped_lock lock(opened_mutex_);
    std::error_code absent;
    if (!opened_.contains(path) && std::filesystem::is_regular_file(path, absent))
      opened_.emplace(path, build_id_of(path));
  }
}

Dependencies ProgramSubject::opened() const {
  const std::scoped_lock lock(opened_mutex_);
  return opened_;
}

void ProgramSubject::call(const Batch& batch, Mode mode) const {
  constexpr double quick_seconds = 0.02;
  const Signature& signature = operation().signature;
  const Connections::Lease connection = function_.connections->take(alone_);
  const auto call_part = [&](const Batch& part) {
    select_in(connection);
    connection->call(signature, part, mode);
    note_opened(connection);
  };
  const auto call_or_blame = [&](const Batch& part) {
    try {
      call_part(part);
    } catch (const WorkerFailure& failure) {
      name_culprit(signature, part, mode, failure.what(), call_part);
    }
  };
  const auto start = std::chrono::steady_clock::now();
  const auto ends = ends_of_parts(signature, batch, batch.count >= batch_size());
  for (std::size_t done = 0; done < batch.count;) {
    const std::size_t length = length_;
    const std::size_t end = *std::ranges::upper_bound(ends, done);
    const Batch part = part_of(signature, batch, done, std::min(length, end - done));
    if (seconds_of([&] { call_or_blame(part); }) < quick_seconds && part.count == length)
      length_ = std::min(2 * length, batch_size());
    done += part.count;
  }
  try_more_lengths(signature, batch, start, [&](const Batch& array) {
    for (std::size_t done = 0; done < array.count; done += batch_size())
      call_or_blame(part_of(signature, array, done, std::min(batch_size(), array.count - done)));
  });
}

void ProgramSubject::call_on_device(const protocol::DeviceCall& call, std::uint32_t count,
                                    Mode mode) const {
  const Connections::Lease connection = function_.connections->take(alone_);
  select_in(connection);
  connection->call_on_device(call, count, mode);
  note_opened(connection);
}

std::string ProgramSubject::reproducer(const Repeat& repeat) const {
  const Connections::Lease connection = function_.connections->take(alone_);
  try {
    select_in(connection);
    return connection->source(operation().signature, repeat.input, repeat.mode);
  } catch (const WorkerFailure& failure) {
    throw SubjectFailure(failure.what(), repeat.input, repeat.mode);
  }
}

}  // namespace fpmath::inline subject
