#include <utility>

#include "output/report_sink.hpp"

namespace fleet::io {

std::uint32_t Peaks::Sample::out() const {
  std::uint32_t total = 0;
  for (std::size_t state = 0; state < removed; ++state) {
    if (out_of_service.contains(static_cast<State>(state))) total += counts[state];
  }
  return total;
}

Peaks::Peaks(const Scenario& scenario) : states_(scenario.fleet.size()) {
  now_.counts[0] = scenario.fleet.size();
  for (const InitialNode& initial : scenario.initial.nodes) {
    move(0, initial.node, static_cast<std::size_t>(initial.state));
  }
}

void Peaks::move(Time at, NodeId node, std::size_t state) {
  constexpr std::size_t most_samples = 2000;
  if (at != now_.at) keep(now_);
  while (samples_.size() > most_samples) {
    slice_ *= 2;
    for (const Sample& sample : std::exchange(samples_, {})) keep(sample);
  }
  now_.at = at;
  --now_.counts[std::exchange(states_[node], static_cast<std::uint8_t>(state))];
  ++now_.counts[state];
}

void Peaks::keep(const Sample& sample) {
  if (samples_.empty() || samples_.back().at / slice_ != sample.at / slice_) {
    samples_.push_back(sample);
  } else if (sample.out() > samples_.back().out()) {
    samples_.back() = sample;
  }
}

json::Value Peaks::after(Time from) const {
  std::vector<json::Value> rows;
  const auto add = [&](const Sample& sample) {
    if (sample.at < from) return;
    std::vector<json::Value> row{page_time(sample.at)};
    row.insert(row.end(), sample.counts.begin(), sample.counts.end());
    rows.emplace_back(row);
  };
  for (const Sample& sample : samples_) add(sample);
  add(now_);
  return rows;
}

}  // namespace fleet::io
