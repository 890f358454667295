#include <fmt/core.h>

#include <cmath>

#include "fleet/io/summary.hpp"
#include "output/page.hpp"
#include "util/text.hpp"

namespace fleet::io {

PageValue page_text(std::string_view text) { return {json_string(printable(text))}; }

PageValue page_number(std::optional<double> number) { return {figure_text(number)}; }

PageValue page_rounded(std::optional<double> number) {
  if (!number || !std::isfinite(*number)) return {};
  return {std::abs(*number) < 1e6 ? fmt::format("{:.6g}", *number)
                                  : fmt::format("{:.0f}", *number)};
}

PageValue page_time(Time at) {
  return at == never ? PageValue{} : page_number(in_seconds(at - at % millisecond));
}

PageValue page_flag(bool flag) { return {flag ? "true" : "false"}; }

PageValue page_list(const std::vector<PageValue>& values) {
  std::string json = "[";
  for (const PageValue& value : values) {
    if (json.size() > 1) json += ',';
    json += value.json;
  }
  return {std::move(json += ']')};
}

PageValue page_texts(const std::vector<std::string>& texts) { return page_list(texts, page_text); }

PageValue page_object(const std::vector<PageMember>& members) {
  std::string json = "{";
  for (const auto& [key, value] : members) {
    if (json.size() > 1) json += ',';
    append_json_string(json, key);
    (json += ':') += value.json;
  }
  return {std::move(json += '}')};
}

PageValue page_fleet(const Scenario& scenario) {
  const fleet::detail::Scopes switches(scenario.fleet, "link");
  return page_object({{"nodes", page_texts(scenario.names.nodes.all())},
                      {"switch_names", page_texts(switches.names.all())},
                      {"switches", page_list(switches.of_node, page_number)}});
}

PageValue page_calendar(const Setup& setup) {
  return page_object({{"start", page_time(setup.dated ? setup.start : never)},
                      {"zone", page_text(setup.timezone)}});
}

}  // namespace fleet::io
