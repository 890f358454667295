#include <fmt/core.h>

#include <cmath>

#include "fleet/io/summary.hpp"
#include "util/text.hpp"

namespace fleet::io {

std::string figure_text(std::optional<double> figure) {
  if (!figure || !std::isfinite(*figure)) return "null";
  if (*figure == std::floor(*figure)) return fmt::format("{:.0f}", *figure + 0.0);  // Never -0.
  return fmt::format("{}", *figure);
}

std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::string summary_json(const Setup& setup, const Result& result) {
  std::string json;
  const auto add = [&](std::string_view key, std::string_view value) {
    json += fmt::format("{}\n  \"{}\": {}", json.empty() ? '{' : ',', key, value);
  };
  add("policy", json_string(setup.policy.name));
  add("seed", std::to_string(setup.scenario.seed));
  add("synthetic", setup.synthetic ? "true" : "false");
  add("cut_short", result.cut_short ? "true" : "false");
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    add(figure_names[index], figure_text(result.summary[static_cast<Figure>(index)]));
  }
  add("classified_share", figure_text(setup.classified_share));
  add("digest", json_string(digest_text(result.summary.digest)));
  // The object is flat, so they are the lines of one text.
  add("warnings",
      setup.warnings.empty() ? "null" : json_string(join(words_of(setup.warnings), "\n")));
  return json + "\n}\n";
}

}  // namespace fleet::io
