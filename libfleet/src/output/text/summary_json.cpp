#include <fmt/core.h>

#include "fleet/io/summary.hpp"
#include "util/json.hpp"

namespace fleet::io {

std::string figure_text(std::optional<double> figure) { return json::number_text(figure); }

std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::string summary_json(const Setup& setup, const Result& result) {
  json::Value summary = json::object({{"policy", setup.policy.name},
                                      {"seed", setup.scenario.seed},
                                      {"synthetic", setup.synthetic},
                                      {"cut_short", result.cut_short}});
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    summary.add(figure_names[index], result.summary[static_cast<Figure>(index)]);
  }
  summary.add("classified_share", setup.classified_share);
  summary.add("digest", digest_text(result.summary.digest));
  // The object is flat, so the warnings are the lines of one text.
  summary.add("warnings",
              setup.warnings.empty() ? json::Value() : join(words_of(setup.warnings), "\n"));
  return json::pretty(summary);
}

}  // namespace fleet::io
