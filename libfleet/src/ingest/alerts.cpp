#include "ingest/alerts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace fleet::io {

void Alerts::raise(const Signal& signal, std::string check) {
  reports_.push_back({signal, std::move(check), false});
}

void Alerts::recover(const Signal& signal, std::string check) {
  reports_.push_back({signal, std::move(check), true});
}

void Alerts::add_to(Collector& collector) {
  const Names& words = collector.records.names.words;
  std::stable_sort(reports_.begin(), reports_.end(), [&](const Report& a, const Report& b) {
    return std::pair(a.signal.at, words[a.signal.file]) <
           std::pair(b.signal.at, words[b.signal.file]);
  });
  std::vector<Signal>& signals = collector.records.signals;
  std::map<std::pair<NodeId, std::string>, std::vector<std::size_t>> standing;
  std::size_t idle = 0;
  for (const Report& report : reports_) {
    const Signal& signal = report.signal;
    std::vector<std::size_t>& open = standing[{signal.node, report.check}];
    const auto ends = [&](std::size_t index) {
      Signal& alert = signals[index];
      const bool ended = (signal.gpu == no_id || alert.gpu == no_id || signal.gpu == alert.gpu) &&
                         (signal.code == 0 || signal.code == alert.code);
      if (ended) alert.until = signal.at;
      return ended;
    };
    const auto repeats = [&](std::size_t index) { return same_alert(signals[index], signal); };
    if (report.recovery) {
      if (std::erase_if(open, ends) == 0) ++idle;
    } else if (signal.kind == SignalKind::condition &&
               std::any_of(open.begin(), open.end(), repeats)) {
      ++idle;
    } else {
      open.push_back(signals.size());
      collector.add(signal);
    }
  }
  if (idle == 0) return;
  collector.records.notes.push_back(
      fmt::format("passed over {} of an alert that already stood, or of recovery where none did",
                  counted(idle, "report")));
}

}  // namespace fleet::io
