#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fpmath::inline jobs {

/// This process's place in an MPI job. MPI is started only if mpirun or a like launcher started
/// several processes: otherwise this is rank 0 of 1, and everything below works without MPI. The
/// launcher's variables are taken out of the environment, so that no child takes itself for a rank.
///
/// A process makes at most one, and uses it on its main thread. If an exception destroys it, MPI
/// is left running, so that the launcher ends the job and no other rank waits for ever.
class Ranks {
 public:
  /// Throws `Error` if several ranks were launched and this build has no MPI.
  Ranks();
  /// Rank 0 of 1, however the process was started.
  [[nodiscard]] static const Ranks& alone();
  ~Ranks();  // NOLINT(performance-trivially-destructible): trivial only without MPI.
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Every rank's `bytes`, in rank order, on every rank. All ranks call it. The limit is 2 GiB
  /// in all.
  [[nodiscard]] std::vector<std::string> all_gather(std::string_view bytes) const;

  /// If one of `paths` names standard input, which a launcher gives only to rank 0, makes a copy of
  /// that every rank's. All ranks call it.
  void share_standard_input(const std::vector<std::string>& paths) const;

  /// Runs `work`, which must not communicate, and tells whether it succeeded on every rank. All
  /// ranks call it. If it threw anywhere, rank 0 throws the lowest such rank's message as an
  /// `Error`. The others get false and should end quietly with status 0: the job then prints one
  /// message, and has rank 0's status.
  [[nodiscard]] bool all_succeed(const std::function<void()>& work);

  /// Returns rank 0's answer to a question.
  using Ask = std::function<std::string(std::string_view question)>;

  /// Runs `work` on every rank, and returns when it has ended on all. Meanwhile any thread may
  /// call its `ask`, and rank 0 runs `answer` for one question at a time. All ranks call it. If
  /// `answer` throws, the reply is empty, and rank 0 throws.
  void serve(const Ask& answer, const std::function<void(const Ask& ask)>& work) const;

 private:
  explicit Ranks(int size) : size_(size) {}

  int rank_ = 0;
  int size_ = 1;
  /// The process that started MPI, if any: a forked copy must not end it.
  [[maybe_unused]] int starter_ = 0;
  bool failed_together_ = false;
};

}  // namespace fpmath::inline jobs
