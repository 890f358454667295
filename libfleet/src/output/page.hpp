#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fleet/io/load.hpp"
#include "fleet/run/summary.hpp"
#include "util/json.hpp"

// What the reports share. A page is the files of web/ around one JSON value, which they draw.
namespace fleet::io {

/// Compact, and with control characters made visible as on a terminal.
std::string page_json(const json::Value& value);
/// To six digits, which is more than a chart can show.
json::Value page_rounded(std::optional<double> number);
/// In seconds, cut to the millisecond; null for `never`.
json::Value page_time(Time at);
/// The nodes' names, and the switch of each.
json::Value page_fleet(const Scenario& scenario);
/// When the run began, if it has dates, and in which zone.
json::Value page_calendar(const Setup& setup);

/// The whole document, from web/KIND.html, web/js/KIND.js and the modules that it imports.
std::string assemble_page(std::string_view kind, std::string_view title, const json::Value& data);

}  // namespace fleet::io
