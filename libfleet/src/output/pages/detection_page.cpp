#include <set>
#include <utility>

#include "fleet/io/report.hpp"
#include "output/report_sink.hpp"

namespace fleet::io {
namespace {

/// Times count from `origin`.
json::Value page_outlier(const Outlier& outlier, Time origin) {
  const Finding& finding = outlier.finding;
  const auto moment = [&](Time at) { return page_time(at == never ? never : at - origin); };
  const auto point = [&](const BandPoint& band) {
    return json::list({moment(band.at), page_rounded(band.value), page_rounded(band.low),
                       page_rounded(band.median), page_rounded(band.high)});
  };
  return json::object({{"node", outlier.peer.node},
                       {"gpu", outlier.peer.gpu},
                       {"group", outlier.group},
                       {"metric", outlier.metric},
                       {"kind", finding.kind},
                       {"peers", outlier.peers},
                       {"since", moment(finding.since)},
                       {"from_first_sample", finding.from_first_sample ? 1 : 0},
                       {"at", moment(finding.at)},
                       {"until", moment(finding.until)},
                       {"score", page_rounded(finding.score)},
                       {"value", page_rounded(finding.value)},
                       {"peers_value", page_rounded(finding.peers_value)},
                       {"series", json::list(outlier.series, point)}});
}

}  // namespace

std::string detection_page(const Detection& detection, std::string_view name) {
  // Times without a date stay as the file gave them, as in the text.
  const Time origin = detection.absolute ? detection.start : 0;
  std::set<std::pair<std::string_view, std::string_view>> suspects;
  std::vector<json::Value> outliers;
  std::size_t bytes = 0;
  for (const Outlier& outlier : detection.outliers) {
    suspects.emplace(outlier.peer.node, outlier.peer.gpu);
    if (bytes > page_history_bytes) continue;
    bytes += page_json(outliers.emplace_back(page_outlier(outlier, origin))).size();
  }
  const json::Value calendar =
      json::object({{"start", page_time(detection.absolute ? origin : never)},
                    {"zone", "UTC"},
                    {"end", page_time(detection.end - origin)}});
  return assemble_page("detect", "Outliers in " + std::string(name),
                       json::object({{"name", name},
                                     {"machines", detection.machines},
                                     {"metrics", detection.metrics},
                                     {"seconds", page_time(detection.end - detection.start)},
                                     {"suspects", suspects.size()},
                                     {"total", detection.outliers.size()},
                                     {"notes", detection.notes},
                                     {"warnings", detection.warnings},
                                     {"calendar", calendar},
                                     {"outliers", outliers}}));
}

}  // namespace fleet::io
