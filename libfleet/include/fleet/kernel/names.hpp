#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/hash.hpp"
#include "fleet/kernel/ids.hpp"

namespace fleet {

/// Gives each distinct name a dense id, in order of first appearance. A name may carry a note of
/// any bytes, and has another id for each note.
class Names {
 public:
  /// May invalidate the views that `operator[]` and `note` returned.
  Id intern(std::string_view name, std::string_view note = {}) {
    if (2 * (names_.size() + stale_) >= slots_.size()) grow();
    const std::uint32_t hash = hash_of(name, note);
    Slot& slot = slots_[slot_of(hash, name, note)];
    if (slot.id == no_id) {
      slot = {size(), hash};
      if (!note.empty()) {
        notes_.resize(slot.id);
        notes_.emplace_back(note);
      }
      names_.emplace_back(name);
    }
    return slot.id;
  }

  /// Gives the id to a name that has none. Its old name is forgotten.
  void reuse(Id id, std::string_view name, std::string_view note = {}) {
    names_[id] = name;
    if (!note.empty() && notes_.size() <= id) notes_.resize(id + 1);
    if (id < notes_.size()) notes_[id] = note;
    const std::uint32_t hash = hash_of(name, note);
    slots_[slot_of(hash, name, note)] = {id, hash};
    // The old name's slot stays taken until the next rehash.
    if (2 * (names_.size() + ++stale_) >= slots_.size()) grow();
  }

  /// Interns a name of another table, with its note.
  Id copy(const Names& other, Id id) {
    return id == no_id ? no_id : intern(other[id], other.note(id));
  }

  /// `no_id` for a name that was never interned with this note.
  [[nodiscard]] Id find(std::string_view name, std::string_view note = {}) const {
    return slots_.empty() ? no_id : slots_[slot_of(hash_of(name, note), name, note)].id;
  }

  [[nodiscard]] std::string_view note(Id id) const {
    return id < notes_.size() ? std::string_view{notes_[id]} : std::string_view{};
  }

  /// Empty for `no_id`.
  std::string_view operator[](Id id) const {
    return id == no_id ? std::string_view{} : std::string_view{names_[id]};
  }

  [[nodiscard]] Id size() const { return static_cast<Id>(names_.size()); }
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  /// With its name's hash, so that a search reads no other name.
  struct Slot {
    Id id = no_id;
    std::uint32_t hash = 0;
  };

  static std::uint32_t hash_of(std::string_view name, std::string_view noted) {
    return static_cast<std::uint32_t>(
        detail::mix(detail::hash_text(noted, detail::hash_text(name))));
  }

  [[nodiscard]] std::size_t slot_of(std::uint32_t hash, std::string_view name,
                                    std::string_view noted) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
      const auto [id, held] = slots_[index];
      if (id == no_id || (held == hash && names_[id] == name && note(id) == noted)) return index;
    }
  }

  /// It reads and writes the slots in order, which a million names need.
  void grow() {
    const bool crowded = 3 * names_.size() >= slots_.size();
    const std::size_t size = slots_.empty() ? 16 : (crowded ? 2 : 1) * slots_.size();
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.id == no_id) continue;
      if (stale_ > 0 && slot.hash != hash_of(names_[slot.id], note(slot.id))) continue;
      std::size_t index = slot.hash & (size - 1);
      while (slots_[index].id != no_id) index = (index + 1) & (size - 1);
      slots_[index] = slot;
    }
    stale_ = 0;
  }

  std::vector<std::string> names_;
  std::vector<std::string> notes_;  ///< Up to the last name that has one.
  std::vector<Slot> slots_;
  std::size_t stale_ = 0;
};

}  // namespace fleet
