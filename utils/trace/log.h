// The memory that fpmath shares with its agent, the library that it preloads into each process.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "fpmath/math/fp/mode.h"

namespace fpmath::trace {

/// The environment variable that holds the log's path.
inline constexpr const char* log_variable = "FPMATH_TRACE_LOG";

/// What one execution of an instruction did. One that both consumes and makes a subnormal only
/// consumes. `none` is a trap without interest, such as an underflow to zero.
enum class Event : std::uint8_t { none, makes_subnormal, consumes_subnormal, makes_nan, makes_inf };

/// What a file is to the trace, or what its process did that a reader must know.
enum class Mark : std::uint8_t {
  loaded,
  launched,
  launched_without_agent,
  cannot_trap,
  handles_signal,
  takes_traps,
  masks_traps,
  unknown_instruction,
  sets_mode,
  flushes,
  untraced_handler,
  library_thread,
  own_signals,
  computes_in_handler,
};

/// An executable or a shared library.
struct Module {
  std::atomic<std::uint64_t> key;
  /// A bit for each `Mark`.
  std::atomic<std::uint32_t> marks;
  std::array<char, 4084> path;

  void mark(Mark what) { marks |= 1U << static_cast<int>(what); }
  [[nodiscard]] bool has(Mark what) const { return (marks >> static_cast<int>(what) & 1) != 0; }
};

/// An address as a module's own symbols give it. Code in no file has the module with an empty path.
struct Place {
  std::uint32_t module;
  std::uint64_t address;
};

/// One instruction, and one kind of event at it, in all processes together.
struct Site {
  std::atomic<std::uint64_t> key;
  Place place;
  Event event;
  /// The calls that led to its first event, the innermost first. Only a library's site has them.
  std::uint8_t depth;
  std::array<Place, 8> callers;

  std::atomic<std::uint64_t> seen;
  /// An estimate of the events that passed while the traps were off.
  std::atomic<double> unseen;

  /// What the samplers have learnt: how many events a window needs here, and how long the way to
  /// the next event is, by the clock, unless it was a pause, and in instructions.
  std::atomic<std::uint32_t> window;
  std::atomic<std::uint64_t> timings, pauses, walks, steps;
  std::atomic<double> nanoseconds;
};

/// A hash table that signal handlers of several processes fill without a lock. It starts as zeros.
template <typename Entry, std::uint32_t capacity>
class SharedTable {
 public:
  /// The entry for `key`, which is not 0; `fill(entry)` is called if it is new. Null if it is full.
  Entry* find(std::uint64_t key, const auto& fill) {
    for (std::uint64_t probe = key * 0x9e37'79b9'7f4a'7c15 >> 32;; ++probe) {
      Entry& entry = entries_[probe % capacity];
      std::uint64_t found = entry.key;
      if (found == 0 && full()) return nullptr;
      if (found == 0 && entry.key.compare_exchange_strong(found, key)) {
        fill(entry);
        order_[size_++] = index_of(entry);
        return &entry;
      }
      if (found == key) return &entry;
    }
  }

  [[nodiscard]] bool full() const { return size_ >= capacity / 2; }
  [[nodiscard]] std::uint32_t index_of(const Entry& entry) const { return &entry - &entries_[0]; }
  [[nodiscard]] const Entry& operator[](std::uint32_t i) const { return entries_[i % capacity]; }

  /// Calls `visit(entry)` in the order of their making.
  void for_each(const auto& visit) const {
    for (std::uint32_t i = 0; i < size_ && i < capacity; ++i) visit((*this)[order_[i]]);
  }

 private:
  std::atomic<std::uint32_t> size_;
  std::array<std::uint32_t, capacity> order_;
  std::array<Entry, capacity> entries_;
};

/// What the agents are to do.
struct Orders {
  bool subnormals = false;
  bool nans = false;
  bool infinities = false;
  /// Whether to count every event, whatever it costs.
  bool exact = false;
  /// Whether to put every thread into `mode`.
  bool set_mode = false;
  Denormals mode = Denormals::ieee;
};

/// How the sampling went.
struct SamplingTotals {
  /// Samplers that saw an event, times that one turned its traps off, and windows that it then saw.
  std::atomic<std::uint64_t> samplers, rests, windows;
  /// The sum of the squares of the numbers of events that the windows stand for.
  std::atomic<double> squares;
};

/// It starts as zeros, and takes memory only where it is written.
struct Log {
  Orders orders;
  std::atomic<std::uint64_t> processes, threads;
  /// The programs that were started, less those whose agent has mapped the log.
  std::atomic<std::int64_t> awaited;
  /// Whether a process still had it mapped after the first had ended. Each holds a shared `flock`.
  bool outlived;
  SamplingTotals sampling;
  /// Whether any subnormal events, and any NaNs or infinities, may have passed during a rest.
  std::atomic<bool> sampled_subnormals, sampled_specials;
  SharedTable<Module, 1 << 13> modules;
  SharedTable<Site, 1 << 18> sites;
};

}  // namespace fpmath::trace
