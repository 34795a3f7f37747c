// The judge's side of its own workers.
#pragma once

#include <memory>
#include <set>

#include "fpmath/utils/subject/worker/arena.h"
#include "fpmath/utils/subject/worker/messages.h"
#include "fpmath/utils/subject/worker/pool.h"
#include "fpmath/utils/support/memory_file.h"

namespace fpmath::inline subject {

/// What a worker needs to open a library.
struct HostedLibrary {
  std::string spec;
  LibraryOptions options;
  /// Holds what the first worker compiled, for the others.
  MemoryFile build{};
};

/// A worker with a library open. After it has failed, the next request starts another.
class Host {
 public:
  /// `library` outlives this.
  explicit Host(const HostedLibrary& library) : library_(library) {}

  [[nodiscard]] bool is_running() const { return worker_ && !worker_->is_gone(); }
  /// Gives the reply. Throws what the worker threw, or `WorkerFailure`.
  std::string ask(Ask ask, std::string_view request);
  /// Starts the worker unless it runs, and says whether the library is compiled. Throws as `ask`.
  bool start();

  [[nodiscard]] const Arena& arena() const { return arena_; }

  /// The subjects that the present worker has made.
  std::set<std::size_t> subjects;
  /// A call of its last request, for a worker that is found dead afterwards.
  std::pair<Input, Mode> last_call{};

 private:
  std::string exchange(Ask ask, std::string_view request);

  const HostedLibrary& library_;
  Arena arena_;
  std::unique_ptr<Worker> worker_;
  std::uint64_t serial_ = 0;
  bool compiled_ = false;
};

using Hosts = Pool<Host, HostedLibrary>;

}  // namespace fpmath::inline subject
