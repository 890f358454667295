#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "fleet/kernel/enum_names.hpp"

namespace fleet {

enum class State : std::uint8_t {
  healthy,
  cordoned,
  draining,
  remediating,
  validating,
  quarantined,
};

inline constexpr std::array<std::string_view, 6> state_names{
    "Healthy", "Cordoned", "Draining", "Remediating", "Validating", "Quarantined"};
constexpr const auto& spellings(State /*tag*/) { return state_names; }

using States = EnumSet<State>;

inline constexpr States out_of_service{State::draining, State::remediating, State::validating,
                                       State::quarantined};

/// The lifecycle table.
constexpr States successors(State from) {
  using enum State;
  constexpr std::array<States, 6> table{
      States{cordoned},
      States{draining, healthy},
      States{remediating, validating, quarantined, cordoned, healthy},
      States{validating, remediating, quarantined},
      States{healthy, remediating, quarantined, cordoned},
      States{validating, healthy, cordoned},
  };
  return table[static_cast<std::size_t>(from)];
}

/// A transition, as guards name it: by the state that it enters, in the same order.
enum class Step : std::uint8_t { uncordon, cordon, drain, remediate, validate, quarantine };

inline constexpr std::array<std::string_view, 6> step_names{"uncordon",  "cordon",   "drain",
                                                            "remediate", "validate", "quarantine"};
constexpr const auto& spellings(Step /*tag*/) { return step_names; }

constexpr Step step_into(State to) { return static_cast<Step>(to); }

}  // namespace fleet
