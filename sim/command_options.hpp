#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "fleet/io/detect.hpp"
#include "fleet/study/compare.hpp"
#include "fleet/study/explore.hpp"
#include "fleet/study/sweep.hpp"

// The parts of the commands that the Python package uses too. Each is in its command's file.
namespace fleetsim {

/// Refuses a scenario.
fleet::io::Setup load_traces(const std::vector<std::string>& paths,
                             const fleet::io::LoadOptions& options);
fleet::io::DetectOptions detect_options_from(const Arguments& arguments);
fleet::study::CompareOptions compare_options_from(const Arguments& arguments);
fleet::study::ExploreOptions explore_options_from(const Arguments& arguments);
fleet::study::Sweep sweep_from(const Arguments& arguments);
std::vector<std::string> sweep_warnings(const fleet::study::Sweep& sweep,
                                        const std::vector<fleet::study::Row>& rows);

}  // namespace fleetsim
