#include "fpmath/utils/jobs/ranks.h"

#ifdef FPMATH_HAVE_MPI
#include <mpi.h>
#endif
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <iterator>
#include <limits>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/memory_file.h"
#include "fpmath/utils/support/process.h"

namespace fpmath::inline jobs {
namespace {

/// Whether a launcher started this process, and does not say that it is the only one.
bool launched_with_others() {
  if (!launched_rank()) return false;
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* size = std::getenv(variable)) return std::string_view(size) != "1";
  }
  return true;
}

void forget_launcher() {
  constexpr std::array prefixes{"OMPI_COMM_WORLD_", "OMPI_MCA_ess", "OMPI_MCA_orte_",
                                "OMPI_MCA_pmix",    "PMI_",         "PMIX_"};
  for (const std::string& entry : own_environment()) {
    if (std::ranges::any_of(prefixes,
                            [&](const char* prefix) { return entry.starts_with(prefix); }))
      unsetenv(entry.substr(0, entry.find('=')).c_str());
  }
}

}  // namespace

#ifdef FPMATH_HAVE_MPI

namespace {

/// Messages for several threads, which take turns at MPI.
class Mailbox {
 public:
  struct Message {
    int rank;
    int tag;
    std::string bytes;
  };

  void send(int rank, int tag, std::string_view bytes) {
    if (!std::in_range<int>(bytes.size())) throw Error("a message between ranks exceeds 2 GiB");
    finish([&](MPI_Request* request) {
      MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, tag, MPI_COMM_WORLD,
                request);
    });
  }

  /// From any rank. None if `stop` comes first.
  std::optional<Message> receive(int tag, const std::stop_token& stop = {}) {
    std::optional<Message> message;
    await([&] {
      int found = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, &status);
      if (found == 0) return stop.stop_requested();
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      message = Message{status.MPI_SOURCE, status.MPI_TAG, std::string(size, '\0')};
      MPI_Recv(message->bytes.data(), size, MPI_BYTE, message->rank, message->tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
      return true;
    });
    return message;
  }

  /// Returns when all ranks have called it.
  void meet() {
    finish([](MPI_Request* request) { MPI_Ibarrier(MPI_COMM_WORLD, request); });
  }

 private:
  /// MPI's own waiting would keep a core from the work. Sleeping for a share of the time waited
  /// so far bounds both the delay and the cost. A first try may only take a message off the wire.
  void await(const std::function<bool()>& ready) {
    using namespace std::chrono_literals;
    for (const auto start = std::chrono::steady_clock::now();;) {
      for (int tries = 0; tries < 2; ++tries) {
        if (const std::scoped_lock lock(mutex_); ready()) return;
      }
      const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
      std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 16, 20us, 2ms));
    }
  }

  void finish(const std::function<void(MPI_Request*)>& start) {
    MPI_Request request = MPI_REQUEST_NULL;
    await([&] {
      if (request == MPI_REQUEST_NULL) start(&request);
      int done = 0;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    });
  }

  std::mutex mutex_;
};

void ask_rank_zero(const std::function<void(const Ranks::Ask&)>& work) {
  Mailbox mailbox;
  // A tag tells the threads' questions apart. Every MPI has this many.
  constexpr unsigned tags = 32768;
  static std::atomic<unsigned> threads = 0;
  work([&](std::string_view question) {
    thread_local const int tag = static_cast<int>(threads++ % tags);
    mailbox.send(0, tag, question);
    const auto reply = mailbox.receive(tag);
    return reply ? reply->bytes : "";
  });
  mailbox.meet();
}

/// Runs `work`, while a thread answers the other ranks.
void answer_other_ranks(const Ranks::Ask& answer, const std::function<void()>& work) {
  Mailbox mailbox;
  std::exception_ptr failure;
  std::jthread server([&](const std::stop_token& stop) {
    while (const auto question = mailbox.receive(MPI_ANY_TAG, stop)) {
      std::string reply;
      try {
        reply = answer(question->bytes);
      } catch (...) {
        failure = std::current_exception();
      }
      mailbox.send(question->rank, question->tag, reply);
    }
  });
  work();
  mailbox.meet();
  server = {};
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Ranks::Ranks() {
  if (launched_with_others()) {
    // PMIx's default store, in shared memory, serves only the first process of a rank: in Open MPI
    // 4, the second command of a script would abort.
    setenv("PMIX_MCA_gds", "hash", 0);
    // MPI's default error handler ends the job, so no call here returns a failure.
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) throw Error("this MPI does not allow threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    starter_ = getpid();
  }
  forget_launcher();
}

Ranks::~Ranks() {
  if (starter_ == getpid() && (size_ == 1 || failed_together_ || std::uncaught_exceptions() == 0)) {
    MPI_Finalize();
  }
}

std::vector<std::string> Ranks::all_gather(std::string_view bytes) const {
  if (size_ == 1) return {std::string(bytes)};
  const std::uint64_t length = bytes.size();
  std::vector<std::uint64_t> lengths(size_);
  MPI_Allgather(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);

  std::vector<int> counts(size_);
  std::vector<int> starts(size_);
  std::uint64_t total = 0;
  for (int i = 0; i < size_; ++i) {
    starts[i] = static_cast<int>(total);
    counts[i] = static_cast<int>(lengths[i]);
    total += lengths[i];
  }
  if (total > std::numeric_limits<int>::max()) throw Error("the ranks' results exceed 2 GiB");
  std::string all(total, '\0');
  MPI_Allgatherv(bytes.data(), counts[rank_], MPI_BYTE, all.data(), counts.data(), starts.data(),
                 MPI_BYTE, MPI_COMM_WORLD);

  std::vector<std::string> parts(size_);
  for (int i = 0; i < size_; ++i) parts[i] = all.substr(starts[i], counts[i]);
  return parts;
}

#else

Ranks::Ranks() {
  if (launched_with_others())
    throw Error("several ranks were launched, but this fpmath was built without MPI");
  forget_launcher();
}

Ranks::~Ranks() = default;

std::vector<std::string> Ranks::all_gather(std::string_view bytes) const {
  return {std::string(bytes)};
}

#endif

const Ranks& Ranks::alone() {
  static const Ranks one(1);
  return one;
}

void Ranks::share_standard_input(const std::vector<std::string>& paths) const {
  const auto is_standard_input = [](const std::string& path) {
    return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0";
  };
  if (size_ == 1 || std::ranges::none_of(paths, is_standard_input)) return;
  std::string text;
  if (rank_ == 0) text.assign(std::istreambuf_iterator<char>(std::cin), {});
  const bool is_unread = std::ferror(stdin) != 0;
  const MemoryFile copy(all_gather(text).front());
  if (is_unread || std::freopen(copy.path().c_str(), "rb", stdin) == nullptr)
    throw Error("cannot read standard input");
}

void Ranks::serve(const Ask& answer, const std::function<void(const Ask&)>& work) const {
  std::mutex mutex;
  const Ask in_turn = [&](std::string_view question) {
    const std::scoped_lock lock(mutex);
    return answer(question);
  };
  if (size_ == 1) {
    work(in_turn);
    return;
  }
#ifdef FPMATH_HAVE_MPI
  if (rank_ == 0) {
    answer_other_ranks(in_turn, [&] { work(in_turn); });
  } else {
    ask_rank_zero(work);
  }
  // No question of a later call may reach this one's thread.
  MPI_Barrier(MPI_COMM_WORLD);
#endif
}

bool Ranks::all_succeed(const std::function<void()>& work) {
  // The first byte tells an empty message from success.
  std::string failure;
  std::exception_ptr own;
  try {
    work();
  } catch (const std::exception& error) {
    own = std::current_exception();
    failure = std::string("!") + error.what();
  }
  for (const std::string& message : all_gather(failure)) {
    if (message.empty()) continue;
    failed_together_ = true;
    if (rank_ == 0 && own) std::rethrow_exception(own);
    if (rank_ == 0) throw Error("{}", message.substr(1));
    return false;
  }
  return true;
}

}  // namespace fpmath::inline jobs
