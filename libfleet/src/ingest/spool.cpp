#include "ingest/spool.hpp"

#include <algorithm>

#include "ingest/merge.hpp"
#include "util/text.hpp"

namespace fleet::io {

void Spool::add(std::unique_ptr<Tape> tape, Renaming ids, std::size_t lines_before) {
  if (tape->size == 0) return;
  parts_.push_back({std::move(tape), {std::move(ids), static_cast<std::uint32_t>(lines_before)}});
}

std::uint64_t Spool::size() const {
  std::uint64_t total = 0;
  for (const Part& part : parts_) total += part.tape->size;
  return total;
}

bool Spool::sorted() const {
  Time latest = 0;
  for (const Part& part : parts_) {
    if (!part.tape->sorted || part.tape->first.at < latest) return false;
    latest = part.tape->last.at;
  }
  return true;
}

std::vector<Signal> Spool::outline() const {
  std::vector<Signal> signals;
  for (const Part& part : parts_) {
    place(signals.emplace_back(part.tape->first), part);
    for (const auto& [label, each] : part.tape->outages) {
      place(signals.emplace_back(each.first), part);
    }
    Signal last = part.tape->last;
    last.until = never;
    place(signals.emplace_back(last), part);
  }
  sort_by_time(signals);
  return signals;
}

std::map<NameId, std::uint64_t> Spool::outages() const {
  std::map<NameId, std::uint64_t> counts;
  for (const Part& part : parts_) {
    for (const auto& [label, each] : part.tape->outages)
      counts[part.placing.ids.words[label]] += each.begun;
  }
  return counts;
}

std::vector<Time> Spool::first_signals(std::size_t nodes) const {
  std::vector<Time> times(nodes, never);
  for (const Part& part : parts_) {
    for (NodeId node = 0; node < part.tape->first_signals.size(); ++node) {
      Time& first = times[part.placing.ids.nodes[node]];
      first = std::min(first, part.tape->first_signals[node]);
    }
  }
  return times;
}

void Spool::sort_ties_by(const Names& nodes) { ranks_ = name_ranks(nodes); }

void Spool::move(const Renaming& ids, Time origin) {
  for (Part& part : parts_) {
    part.placing.ids.follow_with(ids);
    part.placing.origin += origin;
  }
}

void Spool::place(Signal& signal, const Part& part) const {
  part.placing.apply(signal);
  amend(signal);
}

void Spool::amend(Signal& signal) const {
  if (signal.kind == SignalKind::outage && amend_) amend_(signal);
}

std::size_t Spool::play(std::span<Signal> batch) {
  for (; playing_ < parts_.size(); ++playing_) {
    const Part& part = parts_[playing_];
    const std::span<Signal> played = batch.first(part.tape->play(batch, part.placing));
    if (!part.tape->outages.empty()) {
      for (Signal& signal : played) amend(signal);
    }
    if (!played.empty()) return played.size();
  }
  return 0;
}

std::span<const Signal> Spool::next() {
  constexpr std::size_t step = 256;  // Small enough to stay in the nearest cache.
  std::copy(batch_.data() + given_, batch_.data() + filled_, batch_.data());
  filled_ -= given_;
  for (given_ = 0; given_ == 0;) {
    batch_.resize(std::max(batch_.size(), filled_ + step));
    const std::size_t played = play(std::span(batch_).subspan(filled_, step));
    filled_ += played;
    if (played == 0) {
      given_ = filled_;
      break;
    }
    const Time last = batch_[filled_ - 1].at;
    if (batch_[0].at == last) continue;
    for (given_ = filled_; batch_[given_ - 1].at == last;) --given_;
  }
  const std::span<Signal> whole_instants(batch_.data(), given_);
  if (!ranks_.empty()) sort_ties(whole_instants, ranks_);
  return whole_instants;
}

}  // namespace fleet::io
