#pragma once

#include <cstdint>
#include <string_view>

namespace fleet::detail {

/// The SplitMix64 finaliser (Steele, Lea and Flood, 2014). Draws and digests pin its outputs.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

constexpr std::uint64_t combine(std::uint64_t seed, std::uint64_t value) {
  return mix(seed ^ mix(value));
}

/// Cheaper than `combine`, and less thorough. Digests pin it.
constexpr std::uint64_t fold(std::uint64_t hash, std::uint64_t bits) {
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15ULL;
  return hash ^ (hash >> 32U);
}

inline constexpr std::uint64_t fnv_offset = 0xcbf29ce484222325ULL;

/// 64-bit FNV-1a, continued from `state`.
constexpr std::uint64_t hash_text(std::string_view text, std::uint64_t state = fnv_offset) {
  for (const char letter : text) {
    state = (state ^ static_cast<unsigned char>(letter)) * 0x100000001b3ULL;
  }
  return state;
}

}  // namespace fleet::detail
