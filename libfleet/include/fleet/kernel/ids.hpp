#pragma once

#include <cstdint>
#include <limits>

namespace fleet {

/// A dense index. Names become ids at the edge, so the engine only ever indexes arrays.
using Id = std::uint32_t;
using NodeId = Id;
using JobId = Id;
using NameId = Id;
using PartId = Id;

inline constexpr Id no_id = std::numeric_limits<Id>::max();

/// Two ids as one key of a map.
constexpr std::uint64_t pair_key(Id high, Id low) { return std::uint64_t{high} << 32U | low; }

}  // namespace fleet
