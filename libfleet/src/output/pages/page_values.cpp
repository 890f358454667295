#include <fmt/core.h>

#include <cmath>

#include "output/page.hpp"

namespace fleet::io {

std::string page_json(const json::Value& value) {
  return json::compact(value, [](std::string_view text) { return json_string(printable(text)); });
}

json::Value page_rounded(std::optional<double> number) {
  if (!number || !std::isfinite(*number)) return {};
  return json::literal(std::abs(*number) < 1e6 ? fmt::format("{:.6g}", *number)
                                               : fmt::format("{:.0f}", *number));
}

json::Value page_time(Time at) {
  return at == never ? json::Value() : in_seconds(at - at % millisecond);
}

json::Value page_fleet(const Scenario& scenario) {
  const fleet::detail::Scopes switches(scenario.fleet, "link");
  return json::object({{"nodes", scenario.names.nodes.all()},
                       {"switch_names", switches.names.all()},
                       {"switches", switches.of_node}});
}

json::Value page_calendar(const Setup& setup) {
  return json::object(
      {{"start", page_time(setup.dated ? setup.start : never)}, {"zone", setup.timezone}});
}

}  // namespace fleet::io
