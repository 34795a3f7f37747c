#include "fpmath/utils/subject/worker/contained.h"

#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/load_failure.h"
#include "fpmath/utils/subject/native/environment_change.h"
#include "fpmath/utils/subject/piece_caller.h"
#include "fpmath/utils/subject/worker/culprit.h"
#include "fpmath/utils/subject/worker/host.h"

namespace fpmath::inline subject {
namespace {

/// The results of one hand-over in a sweep. Two switches of process take 10 to 20 us, and the judge
/// should find the results in the last-level cache.
constexpr std::size_t handed_over_bytes = 1 << 22;

OperationName name_for_worker(const Operation& operation) {
  return {operation.name(),
          operation.function->name,
          std::string(operation.function->prototype),
          operation.type,
          operation.signature.results()[0],
          operation.result_index()};
}

WantedSignals signals_of(const Batch& batch) {
  return batch.signals.entries != nullptr ? WantedSignals(batch.signals) : std::nullopt;
}

/// From the reply to `Ask::run`. The subject may have overwritten them.
Repeats repeats_in(std::string_view reply, Piece piece) {
  auto repeats = std::get<Repeats>(reply_as<std::chrono::nanoseconds, Repeats>(reply));
  std::uint64_t next = piece.first;
  for (const Piece one : repeats) {
    const bool in_order = one.first >= next && one.count > 0;
    next = std::uint64_t{one.first} + one.count;
    if (!in_order || next - 1 > piece.last()) throw WorkerFailure(garbled_reply);
  }
  return repeats;
}

/// Ends the worker, and all that it remembers.
void dismiss(Hosts::Lease host) { const std::unique_ptr<Host> ended(host.release()); }

class ContainedSubject final : public Subject {
 public:
  /// `number` is the subject's in every worker.
  ContainedSubject(const Operation& operation, SubjectInfo info, const Abilities& abilities,
                   std::shared_ptr<Hosts> hosts, std::size_t number)
      : Subject(operation, std::move(info), abilities), hosts_(std::move(hosts)), number_(number) {}

  void call(const Batch& batch, Mode mode) const override {
    const Hosts::Lease host = take_host();
    const std::size_t most = whole_runs(batch, most_calls(*host));
    for (std::size_t done = 0; done < batch.count; done += most) {
      const Batch part = part_of(signature(), batch, done, std::min(most, batch.count - done));
      try {
        call_in(*host, part, mode);
      } catch (const WorkerFailure& failure) {
        blame(*host, part, mode, failure);
      }
    }
  }

  [[nodiscard]] std::unique_ptr<PieceCaller> piece_caller(
      std::span<const Mode> modes) const override {
    if (!on_cpu()) return Subject::piece_caller(modes);
    return std::make_unique<Caller>(*this, modes);
  }

  [[nodiscard]] Observation observe(const Input& input, Mode mode, Signals before) const override {
    return ask_about<Observation>(input, mode, Ask::observe, packed(input, mode, before));
  }

  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    return ask_about<std::string>(repeat.input, repeat.mode, Ask::reproducer, packed(repeat));
  }

  [[nodiscard]] double time(const Batch& batch, Mode mode, TimingKind timing) const override {
    const Hosts::Lease host = take_host();
    const Batch part = part_of(signature(), batch, 0, std::min(most_calls(*host), batch.count));
    hand_over(*host, part);
    try {
      return reply_as<double>(
                 ask(*host, Ask::time, packed(part.count, signals_of(part), mode, timing))) *
             static_cast<double>(batch.count) / static_cast<double>(part.count);
    } catch (const WorkerFailure& failure) {
      blame(*host, part, mode, failure);
    }
  }

  [[nodiscard]] SideEffects side_effects() const override {
    SideEffects effects;
    for (const Hosts::Lease& host : hosts_->take_all_idle()) {
      if (!host->is_running() || !host->subjects.contains(number_)) continue;
      try {
        merge_effects(effects, reply_as<SideEffects>(ask(*host, Ask::effects, "")));
      } catch (const WorkerFailure& failure) {
        throw SubjectFailure(
            fmt::format("{} after its calls had returned; this input was among the last",
                        failure.what()),
            host->last_call.first, host->last_call.second);
      }
    }
    return effects;
  }

  [[nodiscard]] Dependencies opened() const override {
    const std::scoped_lock lock(opened_mutex_);
    return opened_;
  }

  [[nodiscard]] PathLearner path_learner() const {
    return [this, host = std::make_shared<Host>(hosts_->setup())](const PathRequest& request) {
      Input& in_hand = *reinterpret_cast<Input*>(host->arena().room().data());
      in_hand = no_input;
      try {
        return reply_as<Paths>(ask(*host, Ask::paths, packed(request)));
      } catch (const Error& error) {
        return Paths{error.what()};
      } catch (const std::runtime_error& failure) {
        // If the subject itself fails there, the call that is judged will show it.
        Paths found{fmt::format("a copy of its code {}", failure.what())};
        if (is_within(in_hand, request)) found.paths = {{in_hand}};
        return found;
      }
    };
  }

  void restart() const {
    for (Hosts::Lease& host : hosts_->take_all_idle()) dismiss(std::move(host));
  }

 private:
  /// Keeps one worker, and gives the results where that left them.
  class Caller final : public PieceCaller {
   public:
    Caller(const ContainedSubject& subject, std::span<const Mode> modes)
        : subject_(subject),
          modes_(modes.begin(), modes.end()),
          host_(subject.hosts_->take()),
          capacity_(std::bit_floor(handed_over_bytes / sizeof(float) / modes.size())),
          batches_(lay_out(subject.signature(), host_->arena().room(), capacity_, modes.size())) {}

    [[nodiscard]] std::uint32_t capacity() const override { return capacity_; }

    [[nodiscard]] std::span<const Batch> call(Piece piece, Repeats* repeats) override {
      host_->last_call = {{piece.first}, modes_.back()};
      try {
        const std::string reply =
            subject_.ask(*host_, Ask::run, packed(piece, modes_, capacity_, repeats != nullptr));
        subject_.add_time_in_calls(reply_as<std::chrono::nanoseconds>(reply));
        if (repeats != nullptr) *repeats = repeats_in(reply, piece);
      } catch (const WorkerFailure& failure) {
        const Signature& signature = subject_.signature();
        std::vector<std::byte> room(room_for(signature, piece.count, 1));
        const Batch batch = lay_out(signature, room, piece.count, 1).front();
        fill_encodings(signature, batch, piece);
        subject_.blame(*host_, batch, modes_[host_->arena().heartbeat().mode % modes_.size()],
                       failure);
      }
      return batches_;
    }

   private:
    const ContainedSubject& subject_;
    std::vector<Mode> modes_;
    Hosts::Lease host_;
    std::uint32_t capacity_;
    std::vector<Batch> batches_;
  };

  [[nodiscard]] const Signature& signature() const { return operation().signature; }

  /// The subject may have overwritten `input`.
  [[nodiscard]] bool is_within(const Input& input, const PathRequest& request) const {
    Input clean{};
    for (std::size_t k = 0; k < request.ranges.size(); ++k) {
      const NumberLine line(signature().arguments()[k]);
      const Ordinal x = line.ordinal(input[k]);
      if (std::ranges::none_of(request.ranges[k], [&](const Stretch& s) { return s.contains(x); }))
        return false;
      clean[k] = line.encoding(x);
    }
    return clean == input && input != no_input;
  }

  /// One worker makes all the calls of a device.
  [[nodiscard]] Hosts::Lease take_host() const { return hosts_->take(!on_cpu()); }

  /// The longest batch of a power of two that the arena holds.
  [[nodiscard]] std::size_t most_calls(const Host& host) const {
    const std::size_t room = host.arena().room().size();
    std::size_t count = std::bit_floor(room);
    while (room_for(signature(), count, 1) > room) count /= 2;
    return count;
  }

  std::string ask(Host& host, Ask ask, const std::string& request) const {
    host.start();
    if (!host.subjects.contains(number_)) {
      const auto again = reply_as<SubjectInfo>(
          host.ask(Ask::describe, packed(number_, name_for_worker(operation()))));
      if (again.build_id != info().build_id) {
        throw Error("{} has changed since it was first loaded", info().library);
      }
      host.subjects.insert(number_);
    }
    const std::string reply = host.ask(ask, packed(number_) + request);
    const auto opened = reply_as<Dependencies>(reply);
    for (const auto& [path, build] : opened) {
      const std::scoped_lock lock(opened_mutex_);
      if (opened_.emplace(path, build).first->second != build)
        throw Error("{} has changed since it was first loaded", path);
    }
    return reply.substr(packed(opened).size());
  }

  template <typename Reply>
  [[nodiscard]] Reply ask_about(const Input& input, Mode mode, Ask kind,
                                const std::string& request) const {
    const Hosts::Lease host = take_host();
    host->last_call = {input, mode};
    try {
      return reply_as<Reply>(ask(*host, kind, request));
    } catch (const WorkerFailure& failure) {
      throw SubjectFailure(failure.what(), input, mode);
    }
  }

  /// Copies the arguments to the arena, and gives the batch there.
  Batch hand_over(const Host& host, const Batch& batch) const {
    const Batch shared =
        lay_out(signature(), host.arena().room(), batch.count, 1, signals_of(batch)).front();
    for (std::size_t k = 0; k < signature().arguments().size(); ++k) {
      std::memcpy(const_cast<void*>(shared.arguments[k]), batch.arguments[k],
                  batch.count * signature().arguments()[k].bytes());
    }
    return shared;
  }

  void call_in(Host& host, const Batch& batch, Mode mode) const {
    const Batch shared = hand_over(host, batch);
    host.last_call = {input_at(signature(), batch, 0), mode};
    add_time_in_calls(reply_as<std::chrono::nanoseconds>(
        ask(host, Ask::call, packed(batch.count, signals_of(batch), mode))));
    for (std::size_t k = 0; k < signature().results().size(); ++k) {
      std::memcpy(batch.results[k], shared.results[k],
                  batch.count * signature().results()[k].bytes());
    }
    if (signals_of(batch) && has_signals()) {
      std::copy_n(shared.signals.entries, batch.signals.entries_for(batch.count),
                  batch.signals.entries);
    }
  }

  /// The heartbeat tells which part of the batch the worker had in hand.
  [[noreturn]] void blame(Host& host, const Batch& batch, Mode mode,
                          const WorkerFailure& failure) const {
    const std::size_t first = host.arena().heartbeat().call % batch.count;
    name_culprit(signature(),
                 part_of(signature(), batch, first, std::min(batch_size(), batch.count - first)),
                 mode, failure.what(), [&](const Batch& part) { call_in(host, part, mode); });
  }

  std::shared_ptr<Hosts> hosts_;
  std::size_t number_;
  mutable std::mutex opened_mutex_;
  mutable Dependencies opened_;
};

class ContainedLibrary final : public Library {
 public:
  ContainedLibrary(const std::string& spec, const LibraryOptions& options)
      : hosts_(std::make_shared<Hosts>(spec, options)) {
    try {
      compiled_ = hosts_->take()->start();
    } catch (const WorkerFailure& failure) {
      failure_ = failure.what();
    }
  }

  [[nodiscard]] bool is_compiled() const override { return compiled_; }

  [[nodiscard]] bool has(const Operation& operation) const override {
    return ask_loaded<bool>(Ask::has, packed(name_for_worker(operation)));
  }

  [[nodiscard]] Exports exports() const override { return ask_loaded<Exports>(Ask::exports, ""); }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    const std::size_t number = subjects_++;
    Hosts::Lease host = hosts_->take();
    try {
      auto [info, abilities, declaration] = reply_as<SubjectInfo, Abilities, std::string>(
          ask(*host, Ask::describe, packed(number, name_for_worker(operation))));
      host->subjects.insert(number);
      const bool is_older = declaration != operation.signature.declaration();
      // Such a function may have had a trial call, whose result nobody judges.
      if (abilities.on_cpu && abilities.lanes > 1 && !info.signature.empty())
        dismiss(std::move(host));
      return std::make_unique<ContainedSubject>(is_older ? operation.older_form() : operation,
                                                std::move(info), abilities, hosts_, number);
    } catch (const WorkerFailure& failure) {
      const HostedLibrary& library = hosts_->setup();
      return std::make_unique<FailedSubject>(
          operation, SubjectInfo{.library = library.spec, .signature = library.options.signature},
          failure.what());
    }
  }

 private:
  std::string ask(Host& host, Ask ask, const std::string& request) const {
    if (!failure_.empty()) throw WorkerFailure(failure_);
    return host.ask(ask, request);
  }

  template <typename Reply>
  [[nodiscard]] Reply ask_loaded(Ask kind, const std::string& request) const {
    try {
      return reply_as<Reply>(ask(*hosts_->take(), kind, request));
    } catch (const WorkerFailure& failure) {
      throw LoadFailure("{} {}", hosts_->setup().spec, failure.what());
    }
  }

  std::shared_ptr<Hosts> hosts_;
  /// A library that could not be loaded may have taken flags.
  bool compiled_ = true;
  std::string failure_;
  mutable std::atomic<std::size_t> subjects_ = 0;
};

}  // namespace

void restart_workers(const Subject& subject) {
  const auto* contained = dynamic_cast<const ContainedSubject*>(&subject.unwrapped());
  if (contained != nullptr && contained->on_cpu()) contained->restart();
}

PathLearner path_learner(const Subject& subject) {
  const auto* contained = dynamic_cast<const ContainedSubject*>(&subject.unwrapped());
  if (contained != nullptr && contained->on_cpu()) return contained->path_learner();
  return [](const PathRequest&) { return Paths{"it is not a function of a native library"}; };
}

std::unique_ptr<Library> open_contained(const std::string& spec, const LibraryOptions& options) {
  return std::make_unique<ContainedLibrary>(spec, options);
}

}  // namespace fpmath::inline subject
