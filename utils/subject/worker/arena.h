#pragma once

#include <cstddef>
#include <span>

#include "fpmath/utils/subject/worker/heartbeat.h"

namespace fpmath::inline subject {

/// The memory that the judge shares with one worker. Pages cost nothing until they are used, and
/// are freed when both have ended. A process that the subject forks does not get it.
class Arena {
 public:
  /// Throws `Error`.
  Arena();
  /// Attaches to the memory of another process's arena, which has this `id()`.
  explicit Arena(int id);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] Heartbeat& heartbeat() const { return *reinterpret_cast<Heartbeat*>(start_); }
  /// Room for columns, aligned to a page.
  [[nodiscard]] std::span<std::byte> room() const { return {start_ + page, size - page}; }

 private:
  static constexpr std::size_t page = 4096;
  static constexpr std::size_t size = 16 << 20;

  int id_;
  std::byte* start_ = nullptr;
};

}  // namespace fpmath::inline subject
