#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "fleet/world/ground.hpp"

namespace fleet::detail {

/// Cures in rising order: an action's strength, then a person, then only time.
inline constexpr std::uint32_t needs_time = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::uint32_t needs_person = needs_time - 1;

inline std::uint32_t strength_to_cure(const FaultType& type, const Physics& physics) {
  if (type.cured_by == cured_by_time || type.origin >= Origin::shared) return needs_time;
  if (type.cured_by == cured_by_person) return needs_person;
  const Action* action = find_named(physics.actions, type.cured_by);
  if (action == nullptr) throw std::invalid_argument("the world has no action " + type.cured_by);
  return action->strength;
}

/// One fault on one node.
struct ActiveFault {
  const FaultType* type = nullptr;
  NodeId node = no_id;
  NameId gpu = no_id;
  Effect effect = Effect::none;
  bool plugin_knows = false;
  std::uint32_t cure = needs_person;
  Time ends = never;  ///< By itself.

  bool recorded = false;  ///< It came from records, which stand in for its type's signals.
  bool outage = false;    ///< The record had the node out from `since`,
  Time since = 0;
  std::optional<Duration> person_takes;  ///< and says how long a person needs.

  bool active = false;
  std::uint32_t generation = 0;
  Draw luck;
  std::uint32_t draws = 0;
  bool bars = false;
  bool attended = false;
  bool signalled = false;
  std::vector<Signal> standing;
  std::optional<Signal> last_signal;
  Duration reminder_gap = never;
  Time reminder = never;

  [[nodiscard]] bool own() const { return outage || type->origin <= Origin::planned; }
  [[nodiscard]] bool unplanned() const { return own() && type->origin != Origin::planned; }
  [[nodiscard]] bool silences() const {
    return effect == Effect::dead || effect == Effect::partition;
  }
  bool chance(double probability) { return luck.of(++draws).chance(probability); }
};

/// Refers to a fault for as long as it lasts, though its slot is used again.
struct FaultHandle {
  Id slot = no_id;
  std::uint32_t generation = 0;
};

/// Sums up the faults of a machine in its flags.
inline void assess(Machine& machine, const std::vector<ActiveFault>& faults) {
  machine.speed = 1;
  machine.faulty = machine.planned = machine.broken = machine.dead = machine.cut_off = false;
  machine.corrupting = machine.barred = false;
  for (const Id slot : machine.faults) {
    const ActiveFault& fault = faults[slot];
    machine.faulty |= fault.unplanned();
    machine.planned |= fault.type->origin == Origin::planned;
    machine.barred |= fault.bars;
    machine.broken |= fault.effect == Effect::kills;
    machine.dead |= fault.effect == Effect::dead;
    machine.cut_off |= fault.effect == Effect::partition;
    machine.corrupting |= fault.effect == Effect::corrupts;
    if (fault.effect == Effect::slows) machine.speed = std::min(machine.speed, fault.type->speed);
  }
}

}  // namespace fleet::detail
