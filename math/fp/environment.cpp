#include "fpmath/math/fp/environment.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace fpmath {
namespace {

/// Where a processor keeps its modes. The arrays follow the order of the enumerations.
struct Layout {
  std::array<ControlState, 4> rounding;
  std::array<ControlState, 4> denormals;
  /// The bits that `current_mode` reads.
  ControlState arithmetic;
};

#if defined(__x86_64__)

// The state is MXCSR, with the x87 control word above it: fegetround() reads the latter.
constexpr ControlState both_units(ControlState code) { return code << 13 | code << 42; }
constexpr Layout layout{
    {0, both_units(2), both_units(1), both_units(3)}, {0, 0x8000, 0x0040, 0x8040}, 0xffff'ffff};
constexpr std::uint32_t mxcsr_flags = 0x3f;

ControlState read_state() {
  std::uint16_t x87 = 0;
  asm volatile("fnstcw %0" : "=m"(x87));
  return ControlState{x87} << 32 | (__builtin_ia32_stmxcsr() & ~mxcsr_flags);
}

void write_state(ControlState state) {
  const auto x87 = static_cast<std::uint16_t>(state >> 32);
  const std::uint32_t mxcsr =
      static_cast<std::uint32_t>(state) | (__builtin_ia32_stmxcsr() & mxcsr_flags);
  asm volatile("fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(mxcsr) : "memory");
}

#elif defined(__aarch64__)

// The state is FPCR. Its FZ bit flushes both operands and results.
constexpr ControlState absent = ControlState{1} << 63;
constexpr Layout layout{{0, 1 << 22, 2 << 22, 3 << 22}, {0, absent, absent, 1 << 24}, ~absent};

ControlState read_state() {
  ControlState state = 0;
  asm volatile("mrs %0, fpcr" : "=r"(state));
  return state;
}

void write_state(ControlState state) { asm volatile("msr fpcr, %0" : : "r"(state) : "memory"); }

#else
#error "fpmath knows the floating-point control registers of x86-64 and AArch64 only"
#endif

/// The index of the setting that `state` holds. The last setting has all of a field's bits.
std::size_t decode(const std::array<ControlState, 4>& settings, ControlState state) {
  const ControlState mask = settings.back() & layout.arithmetic;
  const auto* found = std::find_if(settings.begin(), settings.end(), [&](ControlState setting) {
    return (setting & layout.arithmetic) == (state & mask) && (setting & ~settings.back()) == 0;
  });
  return found - settings.begin();
}

}  // namespace

Mode current_mode() { return mode_of(read_state()); }

Mode mode_of(ControlState state) {
  return {all_roundings[decode(layout.rounding, state)],
          all_denormals[decode(layout.denormals, state)]};
}

bool cpu_supports(Denormals mode) {
  return (layout.denormals[static_cast<std::size_t>(mode)] & ~layout.denormals.back()) == 0;
}

ControlState control_state() { return read_state(); }

ScopedMode::ScopedMode(Mode mode) : saved_(read_state()) {
  const ControlState wanted = (saved_ & ~(layout.rounding.back() | layout.denormals.back())) |
                              layout.rounding[static_cast<std::size_t>(mode.rounding)] |
                              layout.denormals[static_cast<std::size_t>(mode.denormals)];
  if (wanted != saved_) write_state(wanted);
}

ScopedMode::ScopedMode(Mode mode, ControlState start) : saved_(read_state()) {
  if (mode.rounding != Rounding::nearest) start &= ~layout.rounding.back();
  const ControlState wanted = start | layout.rounding[static_cast<std::size_t>(mode.rounding)] |
                              layout.denormals[static_cast<std::size_t>(mode.denormals)];
  if (wanted != saved_) write_state(wanted);
}

ScopedMode::~ScopedMode() {
  if (read_state() != saved_) write_state(saved_);
}

}  // namespace fpmath
