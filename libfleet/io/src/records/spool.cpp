#include "fleet/io/detail/spool.hpp"

#include "merge.hpp"

namespace fleet::io::detail {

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

std::span<const Signal> Spool::next() {
  batch_.resize(256);  // Small enough to stay in the nearest cache.
  for (; playing_ < parts_.size(); ++playing_) {
    const Part& part = parts_[playing_];
    const std::span<Signal> played(batch_.data(), part.tape->play(batch_, part.placing));
    if (!part.tape->outages.empty()) {
      for (Signal& signal : played) amend(signal);
    }
    if (!played.empty()) return played;
  }
  return {};
}

}  // namespace fleet::io::detail
