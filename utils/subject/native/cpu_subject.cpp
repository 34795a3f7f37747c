#include "fpmath/utils/subject/native/cpu_subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>

#include "fpmath/utils/subject/abi/latency.h"
#include "fpmath/utils/subject/signal_column.h"
#include "fpmath/utils/subject/worker/culprit.h"
#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/timing.h"

namespace fpmath::inline subject {

CpuSubject::States CpuSubject::attempt(const Batch& batch, Mode mode, ControlState from) const {
  const ScopedMode scope(mode, from);
  const ControlState before = control_state();
  const auto start = std::chrono::steady_clock::now();
  try {
    call_with_signals(kernel_, operation().signature, batch);
  } catch (const SubjectFailure&) {
    throw;
  } catch (const std::exception& error) {
    throw WorkerFailure(fmt::format("threw an exception ({})", error.what()));
  } catch (...) {
    throw WorkerFailure("threw an exception");
  }
  add_time_in_calls(std::chrono::steady_clock::now() - start);
  return {before, state_after_call()};
}

CpuSubject::States CpuSubject::call_and_observe(const Batch& batch, Mode mode,
                                                ControlState from) const {
  try {
    return attempt(batch, mode, from);
  } catch (const WorkerFailure& failure) {
    name_culprit(operation().signature, batch, mode, failure.what(),
                 [&](const Batch& part) { attempt(part, mode, from); });
  }
}

void CpuSubject::call(const Batch& batch, Mode mode) const {
  const States whole = call_and_observe(batch, mode);
  if (!watched_.empty() && batch.count > 1) {
    const auto input = [&](std::size_t i) { return input_at(operation().signature, batch, i); };
    const std::scoped_lock lock(change_mutex_);
    if (!tried_) tried_.emplace(std::array{input(0), input(batch.count - 1)}, mode);
  }
  if (whole.before == whole.after) return;
  if (batch.signals.entries == nullptr) a_call_changed_state = true;
  if (!find_changes_of_mode(batch, mode)) {
    // It happens once, as when a first call opens a library, and a program keeps it for good.
    keep_change(whole.before, whole.after);
    (void)call_and_observe(batch, mode);
    note_change(batch, 0, whole);
  } else if (batch.signals.entries == nullptr) {
    (void)call_and_observe(batch, Mode{}, whole.after);
  }
}

bool CpuSubject::find_changes_of_mode(const Batch& batch, Mode mode) const {
  const SignalColumn& signals = batch.signals;
  const std::size_t step = signals.entries != nullptr ? std::min(lanes(), signals.run) : lanes();
  bool found = false;
  for (std::size_t i = 0; i < batch.count; i += step) {
    const Batch one = part_of(operation().signature, batch, i, std::min(step, batch.count - i));
    const States states = call_and_observe(one, mode);
    if (states.before == states.after) continue;
    note_change(batch, i, states);
    found = true;
  }
  return found;
}

void CpuSubject::note_change(const Batch& batch, std::size_t index, States states) const {
  const SignalColumn& signals = batch.signals;
  if (signals.entries != nullptr)
    signals.entries[index / signals.run].flags |= Raised::changed_modes;
  const Input input = input_at(operation().signature, batch, index);
  const std::scoped_lock lock(change_mutex_);
  Input& lowest = changes_.try_emplace(states, input).first->second;
  lowest = std::min(lowest, input);
}

Observation CpuSubject::observe(const Input& input, Mode mode, Signals before) const {
  const Columns columns(operation().signature, {&input, 1});
  std::fexcept_t all_raised{};
  std::feraiseexcept(before.flags);
  std::fegetexceptflag(&all_raised, FE_ALL_EXCEPT);
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetexceptflag(&all_raised, before.flags);
  errno = before.error_number;
  const States states = call_and_observe(columns.batch(), mode);
  const Signals after{std::fetestexcept(FE_ALL_EXCEPT), errno};
  const Output output = output_at(operation().signature, columns.batch(), 0);
  return {
      output[operation().result_index()],          output, true, after.flags, after.error_number,
      describe_change(states.before, states.after)};
}

std::string CpuSubject::reproducer(const Repeat& repeat) const {
  return cpu_reproducer(*this, linkage_, repeat);
}

SideEffects CpuSubject::side_effects() const {
  SideEffects effects = effects_on_memory();
  for (const auto& [states, input] : changes_) {
    const std::string change = describe_change(states.before, states.after);
    merge_effects(
        effects,
        {{input, fmt::format("{}: {}", SideEffect::change_of_mode, change),
          fmt::format("{} {}, and does not restore that", operation().call(input), change)}});
  }
  return effects;
}

SideEffects CpuSubject::effects_on_memory() const {
  if (!tried_) return {};
  const auto [inputs, mode] = *tried_;
  const auto memory_after = [this, in = mode](const Input& input) {
    (void)call_one(input, in);
    constexpr std::size_t most_bytes = 1 << 24;
    std::string bytes;
    for (const std::span part : watched_)
      bytes.append(part.data(), std::min(part.size(), most_bytes));
    return bytes;
  };
  // Both inputs have been called before, so whatever is set up once has been.
  const std::string after_last = memory_after(inputs[1]);
  if (memory_after(inputs[0]) == after_last) return {};
  return {{no_input, "static_memory",
           fmt::format(
               "{} writes to static memory: if threads call it at once, it may give a result that "
               "does not repeat in a lone call. Here each had its own process",
               info().symbol)}};
}

double CpuSubject::time(const Batch& batch, Mode mode, TimingKind timing) const {
  const Signature& signature = operation().signature;
  const ScopedMode scope(mode, program_state());
  if (timing == TimingKind::throughput) return seconds_of([&] { bare_(batch); });
  return timing == TimingKind::latency ? time_chain(bare_, lanes(), batch, signature)
                                       : time_chain(empty_kernel(signature), 1, batch, signature);
}

}  // namespace fpmath::inline subject
