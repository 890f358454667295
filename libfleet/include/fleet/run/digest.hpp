#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/kernel/hash.hpp"
#include "fleet/model/decision.hpp"

namespace fleet::detail {

/// Little-endian on any CPU; compilers make it one load.
constexpr std::uint64_t four_bytes(const char* text) {
  const auto byte = [&](int index) {
    return std::uint32_t{static_cast<unsigned char>(text[index])};
  };
  return byte(0) | byte(1) << 8U | byte(2) << 16U | byte(3) << 24U;
}

inline constexpr auto mixed_sizes = [] {
  std::array<std::uint64_t, 32> table{};
  for (std::size_t size = 0; size < table.size(); ++size) table[size] = mix(size);
  return table;
}();

/// Inlined, so that each word of a line has branches of its own to predict.
[[gnu::always_inline]] constexpr std::uint64_t hash_word(std::string_view word) {
  std::uint64_t hash =
      word.size() < mixed_sizes.size() ? mixed_sizes[word.size()] : mix(word.size());
  for (; word.size() > 8; word.remove_prefix(8)) {
    hash = fold(hash, four_bytes(word.data()) | four_bytes(word.data() + 4) << 32U);
  }
  if (word.size() < 4) return hash_text(word, hash);
  return fold(hash, four_bytes(word.data()) | four_bytes(word.data() + word.size() - 4) << 32U);
}

template <class Enum>
inline constexpr auto hashed_names = [] {
  std::array<std::uint64_t, spellings(Enum{}).size()> table{};
  for (std::size_t value = 0; value < table.size(); ++value) {
    table[value] = hash_word(spellings(Enum{})[value]);
  }
  return table;
}();

/// A hash of golden lines, taken word by word so that they need not be written out. Goldens pin it.
class Digest {
 public:
  /// The kinds of format version 1. One added later must not change a saved digest.
  static constexpr bool covers(Event event) { return event <= Event::checkpoint; }

  Digest(const Vocabulary& names, const Fleet& fleet) : names_(names), fleet_(fleet) {}

  void add(const Decision& decision) {
    if (nodes_.empty()) hash_nodes();
    const auto line = spelled<Hashes>(decision, names_, fleet_, Hasher{}, [this](NodeId node) {
      return node < nodes_.size() ? nodes_[node] : hash_word({});
    });
    std::uint64_t hash =
        fold(static_cast<std::uint64_t>(line.at), static_cast<std::uint64_t>(line.step));
    hash = fold(fold(hash, line.event), line.subject);
    hash = fold(fold(hash, line.from), line.to);
    hash = fold(fold(hash, line.action), line.rule);
    state_ = combine(state_, hash);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  struct Hashes {
    Time at;
    std::uint64_t event, subject, from, to, action, rule;
    std::int64_t step;
  };

  struct Hasher {
    [[gnu::always_inline]] std::uint64_t operator()(std::string_view word) const {
      return hash_word(word);
    }
    template <class Enum>
    std::uint64_t operator()(Enum value) const {
      return hashed_names<Enum>[static_cast<std::size_t>(value)];
    }
  };

  [[gnu::noinline]] void hash_nodes() {
    for (const std::string& name : names_.nodes.all()) nodes_.push_back(hash_word(name));
  }

  const Vocabulary& names_;
  const Fleet& fleet_;
  std::vector<std::uint64_t> nodes_;  ///< The hashes of their names, which nearly every line has.
  std::uint64_t state_ = fnv_offset;
};

}  // namespace fleet::detail
