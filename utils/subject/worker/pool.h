#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace fpmath::inline subject {

/// A `Member`, which has a worker, for each thread that is calling a library. Each is made from the
/// pool's `Setup` when no other is idle.
template <typename Member, typename Setup>
class Pool {
 public:
  /// Takes the members of the `Setup`.
  template <typename... Parts>
  explicit Pool(Parts... parts) : setup_{std::move(parts)...} {}

  struct Return {
    Pool* to;
    std::unique_lock<std::mutex> turn{};

    void operator()(Member* member) const {
      const std::scoped_lock lock(to->mutex_);
      to->idle_.push_back({std::unique_ptr<Member>(member), std::this_thread::get_id()});
    }
  };
  /// Gives its member back when it ends. The pool outlives it.
  using Lease = std::unique_ptr<Member, Return>;

  /// If `alone`, it waits for the other such leases, so that one worker serves all threads.
  [[nodiscard]] Lease take(bool alone = false) {
    Return back{this, alone ? std::unique_lock(turn_) : std::unique_lock<std::mutex>()};
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return {new Member(setup_), std::move(back)};
    // The worker that this thread had last is likely to be on its processor.
    auto chosen = alone ? idle_.end() - 1
                        : std::ranges::find(idle_, std::this_thread::get_id(), &Idle::last_user);
    if (chosen == idle_.end()) chosen = idle_.begin();
    Member* const member = chosen->member.release();
    idle_.erase(chosen);
    return {member, std::move(back)};
  }

  [[nodiscard]] std::vector<Lease> take_all_idle() {
    std::vector<Lease> leases;
    const std::scoped_lock lock(mutex_);
    for (Idle& one : std::exchange(idle_, {}))
      leases.emplace_back(one.member.release(), Return{this});
    return leases;
  }

  [[nodiscard]] const Setup& setup() const { return setup_; }

 private:
  struct Idle {
    std::unique_ptr<Member> member;
    std::thread::id last_user;
  };

  Setup setup_;
  std::mutex turn_;
  std::mutex mutex_;
  std::vector<Idle> idle_;
};

}  // namespace fpmath::inline subject
