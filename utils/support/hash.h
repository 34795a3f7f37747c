#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fpmath::inline support {

/// The 64-bit FNV-1a hash. Reports and checkpoints hold it, so it never changes. `hash` is that of
/// the bytes before.
[[nodiscard]] constexpr std::uint64_t hash_of(std::span<const std::byte> bytes,
                                              std::uint64_t hash = 0xcbf2'9ce4'8422'2325) {
  for (const std::byte byte : bytes)
    hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100'0000'01b3;
  return hash;
}

/// Continues `hash` with the word's eight bytes, from the lowest.
[[nodiscard]] constexpr std::uint64_t hash_word(std::uint64_t word, std::uint64_t hash) {
  for (int shift = 0; shift < 64; shift += 8) {
    const auto byte = static_cast<std::byte>(word >> shift);
    hash = hash_of({&byte, 1}, hash);
  }
  return hash;
}

}  // namespace fpmath::inline support
