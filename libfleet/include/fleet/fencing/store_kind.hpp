#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "fleet/kernel/enum_names.hpp"

namespace fleet {

enum class StoreKind : std::uint8_t { unfenced, epoch_checked, fenced_at_assignment, conditional };

inline constexpr std::array<std::string_view, 4> store_kind_names{
    "unfenced", "epoch-checked", "fenced-at-assignment", "conditional"};
constexpr const auto& spellings(StoreKind /*tag*/) { return store_kind_names; }

}  // namespace fleet
