// How the process that runs a subject shows the judge what it is doing. In any other process these
// do nothing.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace fpmath::inline subject {

/// It lies in shared memory, which the subject may overwrite: the judge trusts no field.
struct Heartbeat {
  /// A value of `preparing` that an accident is unlikely to write.
  static constexpr std::uint32_t yes = 0x70726570;

  std::atomic<std::uint32_t> beats;
  std::atomic<std::uint32_t> preparing;
  /// The calls in hand start at this place in the request's batch, and in its list of modes.
  std::atomic<std::uint32_t> call;
  std::atomic<std::uint32_t> mode;
};

void show_heartbeat_in(Heartbeat& heartbeat);

/// Restarts the clock by which a subject counts as hung.
void beat(std::size_t call = 0, std::size_t mode = 0);

/// While this lives, that clock stands still, as for a compiler; or with `false`, it runs again.
class Preparing {
 public:
  explicit Preparing(bool preparing = true);
  ~Preparing();
  Preparing(const Preparing&) = delete;
  Preparing& operator=(const Preparing&) = delete;

 private:
  std::uint32_t earlier_ = 0;
};

}  // namespace fpmath::inline subject
