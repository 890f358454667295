#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "fleet/world/scenario.hpp"

namespace fleet::io {

/// A set of assumptions about the faults that are inferred from records.
enum class Outlook : std::uint8_t { usual, hopeful, gloomy };

inline constexpr std::array<std::string_view, 3> outlook_names{"usual", "hopeful", "gloomy"};
constexpr const auto& spellings(Outlook /*tag*/) { return outlook_names; }

/// Changes the scenario's assumptions from the usual ones. Returns how, as a sentence.
std::string take_outlook(Scenario& scenario, Outlook outlook);

}  // namespace fleet::io
