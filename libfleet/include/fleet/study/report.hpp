#pragma once

#include <span>
#include <string>

#include "fleet/study/comparison.hpp"
#include "fleet/study/sweep.hpp"

// Reports: each is one HTML page that needs no other file and no network.
namespace fleet::study {

std::string comparison_page(const Comparison& comparison);
/// With no goals, it sets a cost against a risk, choosing figures that vary. Throws `io::Error` if
/// a goal's figure is unknown.
std::string sweep_page(const Sweep& sweep, std::span<const Point> points,
                       std::span<const Goal> goals);

}  // namespace fleet::study
