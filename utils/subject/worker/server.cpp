#include "fpmath/utils/subject/worker/server.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/native/builds.h"
#include "fpmath/utils/subject/native/shared_object.h"
#include "fpmath/utils/subject/native/watching.h"
#include "fpmath/utils/subject/piece_caller.h"
#include "fpmath/utils/subject/worker/arena.h"
#include "fpmath/utils/subject/worker/messages.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline subject {
namespace {

class Server {
 public:
  Server(const Opener& open, Copier copier) : open_(open), copier_(copier) {}

  std::string answer(Ask ask, std::string_view request) {
    if (ask == Ask::open) return open(request);
    if (ask == Ask::has || ask == Ask::exports) {
      const Preparing preparing;
      if (ask == Ask::exports) return packed(library_->exports());
      return packed(library_->has(operation_named(unpack<OperationName>(request))));
    }
    std::unique_ptr<Subject>& subject = subjects_[unpack<std::size_t>(request)];
    if (ask != Ask::describe) {
      const std::string reply = answer(ask, *subject, request);
      return packed(subject->on_cpu() ? opened_by_calls() : Dependencies()) + reply;
    }
    const Preparing preparing;
    subject = library_->subject(operation_named(unpack<OperationName>(request)));
    return packed(subject->info(), subject->abilities(),
                  subject->operation().signature.declaration());
  }

 private:
  std::string open(std::string_view request) {
    arena_ = std::make_unique<Arena>(unpack<int>(request));
    show_heartbeat_in(arena_->heartbeat());
    beat();
    const Preparing preparing;
    const auto spec = unpack<std::string>(request);
    library_ = open_(spec, unpack<LibraryOptions>(request));
    return packed(library_->is_compiled());
  }

  std::string answer(Ask ask, const Subject& subject, std::string_view request) {
    const Signature& signature = subject.operation().signature;
    const auto before = subject.time_in_calls();
    if (ask == Ask::run) {
      const auto [piece, modes, capacity, wants_repeats] =
          unpacked<Piece, std::vector<Mode>, std::uint32_t, bool>(request);
      const auto batches = lay_out(signature, arena_->room(), capacity, modes.size());
      Repeats repeats;
      call_on_piece(subject, piece, modes, batches, wants_repeats ? &repeats : nullptr);
      return packed(subject.time_in_calls() - before, repeats);
    }
    if (ask == Ask::observe) {
      const auto [input, mode, signals] = unpacked<Input, Mode, Signals>(request);
      return packed(subject.observe(input, mode, signals));
    }
    if (ask == Ask::reproducer) return packed(subject.reproducer(unpack<Repeat>(request)));
    if (ask == Ask::effects) return packed(subject.side_effects());
    if (ask == Ask::paths) {
      // What a watched call prints is not the subject's.
      const Descriptor nowhere(::open("/dev/null", O_WRONLY));
      for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere.get(), stream);
      return packed(watch_paths(subject, unpack<PathRequest>(request), copier_,
                                *reinterpret_cast<Input*>(arena_->room().data())));
    }

    const auto count = unpack<std::size_t>(request);
    const Batch batch =
        lay_out(signature, arena_->room(), count, 1, unpack<WantedSignals>(request)).front();
    const auto mode = unpack<Mode>(request);
    const std::size_t step = whole_runs(batch, subject.batch_size());
    for (std::size_t done = 0; done < count; done += step) {
      beat(done);
      subject.call(part_of(signature, batch, done, std::min(step, count - done)), mode);
    }
    if (ask == Ask::call) return packed(subject.time_in_calls() - before);
    // Those calls have brought the batch into this processor's cache.
    beat();
    return packed(subject.time(batch, mode, unpack<TimingKind>(request)));
  }

  Operation operation_named(const OperationName& name) {
    const auto known = std::ranges::find(all_operations(), name.c_name, &Operation::name);
    if (known != all_operations().end() &&
        known->signature == Signature(name.prototype, name.format, name.result_format)) {
      return known->outputs().at(name.result_index);
    }
    // No call needs the function's value.
    const OperationName& kept = names_.emplace_back(name);
    Function& function = functions_.emplace_back(Function{
        .name = kept.function, .result_index = kept.result_index, .prototype = kept.prototype});
    return {&function, kept.format, kept.result_format, kept.c_name};
  }

  const Opener& open_;
  Copier copier_;
  std::unique_ptr<Arena> arena_;
  std::unique_ptr<Library> library_;
  std::deque<OperationName> names_;
  std::deque<Function> functions_;
  std::map<std::size_t, std::unique_ptr<Subject>> subjects_;
};

/// Moves a standard stream out of the subject's way, with `other` in its place.
int take_stream(int stream, int other) {
  const int moved = fcntl(stream, F_DUPFD_CLOEXEC, first_worker_pipe);
  dup2(other, stream);
  return moved;
}

bool read_whole(int file, char* bytes, std::size_t size) {
  while (size > 0) {
    const ssize_t done = read(file, bytes, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= done;
  }
  return true;
}

std::pair<Answer, std::string> outcome_of(Server& server, Ask ask, std::string_view request) {
  try {
    return {Answer::done, server.answer(ask, request)};
  } catch (const SubjectFailure& failure) {
    return {Answer::failure, packed(std::string(failure.what()), failure.input, failure.mode)};
  } catch (const WorkerFailure& failure) {
    return {Answer::spoiled, failure.what()};
  } catch (const std::exception& error) {
    return {Answer::error, error.what()};
  }
}

}  // namespace

void serve_if_worker(int argc, char** argv, const Opener& open, Copier copier) {
  if (argc != 2 || argv[1] != worker_argument) return;
  const int requests = take_stream(STDIN_FILENO, Descriptor(::open("/dev/null", O_RDONLY)).get());
  const int replies = take_stream(STDOUT_FILENO, STDERR_FILENO);
  share_builds_in(Worker::given_file);
  prctl(PR_SET_NAME, "fpmath-worker");
  // The search for an input repeats a crash, and what the subject prints may have no reader.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGTTOU, SIG_IGN);

  const pid_t self = getpid();
  Server server(open, copier);
  std::string request;
  for (Header header{}; read_whole(requests, reinterpret_cast<char*>(&header), sizeof header);) {
    request.resize(header.bytes);
    if (!read_whole(requests, request.data(), request.size())) break;
    const auto [kind, content] = outcome_of(server, static_cast<Ask>(header.kind), request);
    // The subject has forked, and its child has returned too.
    if (getpid() != self) _exit(0);
    std::fflush(stdout);
    header.kind = static_cast<std::uint32_t>(kind);
    header.bytes = static_cast<std::uint32_t>(content.size());
    if (!write_whole(replies, packed(header) + content)) break;
  }
  // The subject's own handlers run, such as those that write its coverage.
  std::exit(0);
}

}  // namespace fpmath::inline subject
