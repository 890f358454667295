#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "fleet/model/messages.hpp"

// What passes between a `ControlPlane` and its fleet, beside `Signal` and `Answer`. All four own
// their data, so they can be queued or sent to another process.
namespace fleet {

/// A `Command` that refers to nothing.
struct CommandMessage {
  CommandKind kind = CommandKind::cordon;
  NodeId node = no_id;
  std::uint32_t token = 0;
  std::string name;        ///< The action, the test or the guard.
  DrainContract contract;  ///< For `drain`.
};

/// An `Order` that refers to nothing. It takes effect when it is delivered.
struct OrderMessage {
  Deed deed = Deed::approve;
  NodeId node = no_id;
  std::uint32_t token = 0;  ///< Of the command that it answers; 0 if unsolicited.
  std::string by;
  std::string guard;
  std::optional<Backlog> backlog;
};

}  // namespace fleet
