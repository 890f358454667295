#include <set>
#include <utility>

#include "fleet/io/report.hpp"
#include "output/report_sink.hpp"

namespace fleet::io {
namespace {

/// Times count from `origin`.
PageValue page_outlier(const Outlier& outlier, Time origin) {
  const Finding& finding = outlier.finding;
  const auto moment = [&](Time at) { return page_time(at == never ? never : at - origin); };
  const auto point = [&](const BandPoint& band) {
    return page_list({moment(band.at), page_rounded(band.value), page_rounded(band.low),
                      page_rounded(band.median), page_rounded(band.high)});
  };
  return page_object({{"node", page_text(outlier.peer.node)},
                      {"gpu", page_text(outlier.peer.gpu)},
                      {"group", page_text(outlier.group)},
                      {"metric", page_text(outlier.metric)},
                      {"kind", page_text(name_of(finding.kind))},
                      {"peers", page_number(static_cast<double>(outlier.peers))},
                      {"since", moment(finding.since)},
                      {"from_first_sample", page_number(finding.from_first_sample ? 1 : 0)},
                      {"at", moment(finding.at)},
                      {"until", moment(finding.until)},
                      {"score", page_rounded(finding.score)},
                      {"value", page_rounded(finding.value)},
                      {"peers_value", page_rounded(finding.peers_value)},
                      {"series", page_list(outlier.series, point)}});
}

}  // namespace

std::string detection_page(const Detection& detection, std::string_view name) {
  // Times without a date stay as the file gave them, as in the text.
  const Time origin = detection.absolute ? detection.start : 0;
  std::set<std::pair<std::string_view, std::string_view>> suspects;
  std::vector<PageValue> outliers;
  std::size_t bytes = 0;
  for (const Outlier& outlier : detection.outliers) {
    suspects.emplace(outlier.peer.node, outlier.peer.gpu);
    if (bytes > page_history_bytes) continue;
    bytes += outliers.emplace_back(page_outlier(outlier, origin)).json.size();
  }
  const PageValue calendar = page_object({{"start", page_time(detection.absolute ? origin : never)},
                                          {"zone", page_text("UTC")},
                                          {"end", page_time(detection.end - origin)}});
  return assemble_page(
      "detect", "Outliers in " + std::string(name),
      page_object({{"name", page_text(name)},
                   {"machines", page_number(static_cast<double>(detection.machines))},
                   {"metrics", page_number(static_cast<double>(detection.metrics))},
                   {"seconds", page_time(detection.end - detection.start)},
                   {"suspects", page_number(static_cast<double>(suspects.size()))},
                   {"total", page_number(static_cast<double>(detection.outliers.size()))},
                   {"notes", page_texts(detection.notes)},
                   {"warnings", page_texts(detection.warnings)},
                   {"calendar", calendar},
                   {"outliers", page_list(outliers)}}));
}

}  // namespace fleet::io
